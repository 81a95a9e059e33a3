package pi

import (
	"strings"
	"testing"

	"pairhelm/cmd/internal/install"
)

func TestTheExtensionCanBeJoined(t *testing.T) {
	files, err := extensionFiles(install.Way{})
	if joined := string(files[install.EntryFile]); err != nil || !strings.Contains(joined, "class Child") || strings.Contains(joined, `import("./`) {
		t.Errorf("%s is not whole: %v", install.EntryFile, err)
	}
}
