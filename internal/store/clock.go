package store

import "time"

// Time is a moment on Redis's clock, in milliseconds since 1970. Zero means none, and is null in JSON.
type Time int64

// Std converts to the standard type, in UTC.
func (t Time) Std() time.Time { return time.UnixMilli(int64(t)).UTC() }

// Sub returns t-earlier.
func (t Time) Sub(earlier Time) time.Duration { return time.Duration(t-earlier) * time.Millisecond }

// Add returns t+d.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// MarshalJSON writes RFC 3339 in UTC with milliseconds.
func (t Time) MarshalJSON() ([]byte, error) {
	if t == 0 {
		return []byte("null"), nil
	}
	// Go formats its own RFC 3339 layout several times faster than one with milliseconds, and every row has a time.
	moment := t.Std()
	text := moment.AppendFormat(append(make([]byte, 0, 32), '"'), time.RFC3339)
	ms := moment.Nanosecond() / int(time.Millisecond)
	return append(text[:len(text)-len("Z")], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z', '"'), nil
}

// UnmarshalJSON reads any RFC 3339 time, or null.
func (t *Time) UnmarshalJSON(text []byte) error {
	var parsed time.Time
	if err := parsed.UnmarshalJSON(text); err != nil || parsed.IsZero() {
		return err
	}
	*t = Time(parsed.UnixMilli())
	return nil
}

// Now estimates Redis's clock without asking it.
func (s *Store) Now() Time { return Time(time.Now().UnixMilli() + s.clockOffsetMs.Load()) }

// SetClock corrects that estimate with a time that Redis just gave.
func (s *Store) SetClock(now Time) { s.clockOffsetMs.Store(int64(now) - time.Now().UnixMilli()) }
