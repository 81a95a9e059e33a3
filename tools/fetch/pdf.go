package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// errNoPDFTool means that pdftotext is not on the PATH.
var errNoPDFTool = errors.New("pdftotext is not installed; it comes with poppler-utils (apt, dnf) or poppler (brew)")

// PDFText returns the text of a PDF, laid out as on its pages so that code and tables keep
// their shape. Text past MaxBytes is dropped, and a last line says so.
func PDFText(ctx context.Context, pdf []byte) (string, error) {
	program, err := exec.LookPath("pdftotext")
	if err != nil {
		return "", errNoPDFTool
	}
	run, stop := context.WithTimeout(ctx, defaultTimeout)
	defer stop()
	out := &capped{limit: MaxBytes, onFull: stop}
	complaints := &capped{limit: 4 << 10, onFull: func() {}}
	cmd := exec.CommandContext(run, program, "-layout", "-enc", "UTF-8", "-eol", "unix", "-", "-")
	cmd.Stdin = bytes.NewReader(pdf)
	cmd.Stdout = out
	cmd.Stderr = complaints
	// A shim can exit while its child holds stdout, so bound the wait.
	cmd.WaitDelay = 2 * time.Second
	err = cmd.Run()

	text := strings.TrimRight(strings.ReplaceAll(strings.ToValidUTF8(string(out.data), ""), "\f", "\n"), " \n")
	switch {
	case out.full:
		return fmt.Sprintf("%s\n[The text is cut here, at the limit of %d MB.]\n", text, MaxBytes>>20), nil
	case err != nil && run.Err() != nil:
		return "", fmt.Errorf("pdftotext was stopped: %w", run.Err())
	case err != nil:
		complaint := strings.Join(strings.Fields(string(complaints.data)), " ")
		return "", fmt.Errorf("pdftotext cannot read the PDF, which may be damaged or need a password (%w): %s", err, clip(complaint))
	case text == "":
		return "", errors.New("the PDF has no text; it is probably a scan, which needs OCR")
	}
	return text + "\n", nil
}

// capped keeps the first limit bytes written to it.
type capped struct {
	data   []byte
	limit  int
	full   bool
	onFull func()
}

func (c *capped) Write(p []byte) (int, error) {
	room := c.limit - len(c.data)
	c.data = append(c.data, p[:min(len(p), room)]...)
	if len(p) > room {
		c.full = true
		c.onFull()
	}
	return len(p), nil
}
