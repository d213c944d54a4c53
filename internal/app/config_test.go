package app

import (
	"fmt"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pulseboard/internal/api"
)

func parse(flags ...string) (config Config, err error) {
	_, err = kong.Must(&config, kong.DefaultEnvars("PULSEBOARD")).Parse(flags)
	return config, err
}

func TestListsReplaceTheirDefaultAndAddUpWhenRepeated(t *testing.T) {
	t.Setenv("PULSEBOARD_ALLOWED_ORIGINS", "https://a.example, HTTP://B.example:80/")
	config, err := parse()
	require.NoError(t, err)
	assert.Equal(t, "[127.0.0.0/8 ::1/128]", fmt.Sprint(config.TrustedProxies))
	assert.Equal(t, api.Origins{"https://a.example", "http://b.example"}, config.AllowedOrigins)

	config, err = parse("--trusted-proxies=10.0.0.1,10.1.0.0/16", "--trusted-proxies=10.0.0.2", "--allowed-origins=https://c.example")
	require.NoError(t, err)
	assert.Equal(t, "[10.0.0.1/32 10.1.0.0/16 10.0.0.2/32]", fmt.Sprint(config.TrustedProxies))
	assert.Equal(t, api.Origins{"https://c.example"}, config.AllowedOrigins)

	t.Setenv("PULSEBOARD_TRUSTED_PROXIES", "none")
	t.Setenv("PULSEBOARD_ALLOWED_ORIGINS", "")
	config, err = parse()
	require.NoError(t, err)
	assert.Empty(t, config.TrustedProxies)
	assert.Empty(t, config.AllowedOrigins)
}

func TestBadProxiesAndOriginsAreNamed(t *testing.T) {
	_, err := parse("--trusted-proxies=loopback,proxy.example")
	require.ErrorContains(t, err, `--trusted-proxies: "proxy.example"`)
	for _, origin := range []string{"game.example", "https://game.example/play", "https://*.example", "https://me@game.example"} {
		_, err := parse("--allowed-origins=" + origin)
		assert.ErrorContains(t, err, `--allowed-origins: "`+origin+`"`)
	}
}
