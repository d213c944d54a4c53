// Package e2e tests whole servers from outside: real Redis, real sockets and real HTTP.
package e2e
