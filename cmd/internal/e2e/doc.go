// Package e2e tests the built program against real Pi and real Codex, each talking to a
// scripted model on loopback. Run it with .ci/host-tests.
package e2e
