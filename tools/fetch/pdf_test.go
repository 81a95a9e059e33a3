package fetch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// onePage makes a PDF with no cross-reference table, which pdftotext rebuilds.
func onePage(text string) []byte {
	content := fmt.Sprintf("BT /F 12 Tf 20 100 Td (%s) Tj ET", text)
	return fmt.Appendf(nil, `%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>
`, len(content), content)
}

func TestPDFTextWithTheRealTool(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip(errNoPDFTool)
	}
	if text, err := PDFText(t.Context(), onePage("Hello there")); text != "Hello there\n" || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
	_, err := PDFText(t.Context(), onePage(""))
	wantError(t, err, "OCR")
	_, err = PDFText(t.Context(), []byte("%PDF-1.4 and no more"))
	wantError(t, err, "damaged")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := PDFText(ctx, onePage("a")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPDFTextWithoutTheTool(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := PDFText(t.Context(), onePage("a")); !errors.Is(err, errNoPDFTool) {
		t.Errorf("got %v", err)
	}
}

func TestEndlessPDFTextIsCut(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "pdftotext"), []byte("#!/bin/sh\nexec yes some words\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	text, err := PDFText(t.Context(), nil)
	if err != nil || len(text) > MaxBytes+100 || !strings.HasSuffix(text, "limit of 32 MB.]\n") {
		t.Errorf("got %d bytes, %v", len(text), err)
	}
}
