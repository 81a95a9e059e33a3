package pihost

import (
	"strings"
	"testing"

	"pairhelm/cmd/pairhelm/internal/pisetup"
)

func TestTheExtensionCanBeJoined(t *testing.T) {
	files, err := extensionFiles(pisetup.Way{})
	if joined := string(files[pisetup.EntryFile]); err != nil || !strings.Contains(joined, "class Child") || strings.Contains(joined, `import("./`) {
		t.Errorf("%s is not whole: %v", pisetup.EntryFile, err)
	}
}
