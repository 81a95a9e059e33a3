//go:build !linux

package codex

// tagProcess does nothing here, where only the environment bears the tag.
func tagProcess(int, uint64) {}
