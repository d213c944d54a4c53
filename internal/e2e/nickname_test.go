package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnOnlinePlayersNicknameIsTakenInEveryDisguise(t *testing.T) {
	t.Parallel()
	s := startAlone(t, neverLapses)
	mia, zed, stranger := s.join("mia"), s.join("zed"), s.dial()
	mia.click(2)
	for _, disguise := range []string{"mia", "Mia", " mia ", "ＭＩＡ", "m\u200bia"} {
		stranger.send("NewUser", object{"nickname": disguise})
		stranger.awaitError("nickname_taken")
		zed.send("NewUser", object{"nickname": disguise, "token": zed.Token})
		zed.awaitError("nickname_taken")
		zed.send("UserClick", object{"nickname": disguise})
		zed.awaitError("forbidden")
	}
	zed.click(1)
	s.awaitStored(mia, zed)
	assert.Equal(t, []string{"mia:2", "zed:1"}, s.ranking("live"))
}

func TestExactlyOneRacerWinsANickname(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	servers := []*server{st.serve(), st.serve()}
	var racers []*client
	for i := range 10 {
		racers = append(racers, servers[i%2].dial())
	}
	for _, racer := range racers {
		racer.send("NewUser", object{"nickname": "mia"})
	}
	winners := 0
	for _, racer := range racers {
		racer.sync()
		if len(racer.all("Welcome")) == 0 {
			racer.awaitError("nickname_taken")
		} else {
			winners++
		}
	}
	assert.Equal(t, 1, winners)
	assert.Equal(t, []string{"mia"}, servers[0].onlineNames())
}

func TestAReturningGuestAndANewcomerShareANameAsTwoPlayers(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	s := st.serve()
	first := s.join("mia")
	first.click(5)
	s.awaitStored(first)
	st.lapseIn(0, first.ID)
	s.awaitRanking("live")
	newcomer := s.join("mia")
	newcomer.click(2)
	s.awaitStored(newcomer)

	back := s.dial()
	back.joinWith(object{"nickname": "mia", "token": first.Token})
	back.click(1)
	s.awaitStored(back)
	assert.Equal(t, first.ID, back.ID)
	assert.Equal(t, []string{"mia:2", "mia:1"}, s.ranking("live"))
	assert.Equal(t, []string{"mia:6", "mia:2"}, s.ranking("alltime"))

	third := s.dial()
	for _, holder := range []*client{newcomer, back} {
		third.send("NewUser", object{"nickname": "mia"})
		third.awaitError("nickname_taken")
		holder.send("UserInactive")
		s.awaitStored(holder)
	}
	third.joinWith(object{"nickname": "mia"})
}

func TestARenameFreesTheOldNameAndOutlastsAnOlderToken(t *testing.T) {
	t.Parallel()
	s := startAlone(t, neverLapses)
	mia := s.join("mia")
	mia.click(2)
	older := mia.Token
	mia.joinWith(object{"nickname": "amy", "token": older})
	assert.Equal(t, "amy", s.dial().joinWith(object{"token": older}).Get("nickname").Str)
	s.join("mia")
	assert.Equal(t, []string{"amy:2", "mia:0"}, s.ranking("live"))
	assert.Equal(t, []string{"amy:2"}, s.ranking("alltime"))
}

func TestNicknamesAreShownAsTyped(t *testing.T) {
	t.Parallel()
	s := startAlone(t, neverLapses)
	watcher := s.dial()
	for _, typed := range []string{
		"小明😀", "한글", "❤️", "👨‍👩‍👧", "Zo\u00eb", "Zoe\u0308", "a:b{c}", "007", "__proto__",
		"<img src=x onerror=…>", "=1+1", `"\%s%d`, "a 1 2 g",
	} {
		player := s.dial()
		assert.Equal(t, typed, player.joinWith(object{"nickname": typed}).Get("nickname").Str)
		player.send("UserClick", object{"nickname": typed})
		watcher.awaitRanks("live", typed+":1")
		assert.Equal(t, []string{typed}, s.onlineNames())
		assert.Contains(t, s.ranking("alltime"), typed+":1")
		player.send("UserInactive")
		s.awaitStored(player)
	}
	assert.NotContains(t, s.logs.String(), "<img")
}

func TestBadNicknamesAreRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	s := startAlone(t, neverLapses)
	socket := s.dial()
	for inJSON, cause := range map[string]string{
		"":                                  "is empty",
		`\u200b`:                            "no visible character",
		`\u3164`:                            "no visible character",
		`\u2800`:                            "no visible character",
		`a\nb`:                              "line break",
		`a\u0000b`:                          "control character",
		`a\u202eb`:                          "direction",
		"a" + strings.Repeat(`\u0301`, 200): "combining marks",
		"a\xffb":                            "UTF-8",
		`a\ud800b`:                          "UTF-8",
		strings.Repeat("a", 25):             "the limit is 24",
	} {
		require.NoError(t, socket.write(`{"type":"NewUser","nickname":"`+inJSON+`"}`))
		assert.Contains(t, socket.awaitError("nickname_invalid").Get("message").Str, cause)
	}
	assert.Empty(t, s.onlineNames())
}

func TestARenameReachesThePlayersOtherTabs(t *testing.T) {
	t.Parallel()
	st := newStage(t)
	first, second := st.serve(), st.serve()
	oldTab := first.join("mia")
	oldTab.click(1)
	newTab := second.dial()
	newTab.joinWith(object{"token": oldTab.Token, "nickname": "zoe"})

	// Announcements arrive in order, so the record shows that the rename has reached the first server.
	second.admin(http.MethodPost, "/api/boards/runner/scores", object{"playerId": "other", "score": 1})
	oldTab.await("NewRecord")
	newTab.send("UserInactive")
	oldTab.send("UserInactive")
	first.awaitRanking("live")
	oldTab.send("UserClick", object{"nickname": "zoe"})
	first.awaitRanking("live", "zoe:1")
	assert.Equal(t, []string{"zoe:2"}, first.ranking("alltime"))
}
