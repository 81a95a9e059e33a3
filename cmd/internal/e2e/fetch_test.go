package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
)

// smallSite serves an image, under the wrong type, and the empty shell of an application.
func smallSite(t *testing.T) (site *httptest.Server, imageURL string) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	site = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/chart" {
			_, _ = w.Write(picture.Bytes())
		} else {
			fmt.Fprint(w, `<div id="root"></div><script src="app.js"></script>`)
		}
	}))
	t.Cleanup(site.Close)
	return site, "data:image/png;base64," + base64.StdEncoding.EncodeToString(picture.Bytes())
}

func TestPiShowsAWarningInTheRowAndSendsAnImage(t *testing.T) {
	site, imageURL := smallSite(t)
	d := newDesk(t)
	t.Setenv("PAIRHELM_ALLOW_HOSTS", site.Listener.Addr().String())
	d.put("models.json", ct.Object{"providers": ct.Object{"scripted": ct.Object{
		"baseUrl": d.model.URL, "api": "openai-completions", "apiKey": "none",
		"models": []ct.Object{{"id": "model", "input": []string{"text", "image"}}},
	}}})
	d.model.Will(uses("web_fetch", ct.Object{"url": site.URL + "/app"}), uses("web_fetch", ct.Object{"url": site.URL + "/chart"}), says("Seen both."))
	d.tui(120, 40).enter("look").sees("0 bytes · This page needs JavaScript", "image/png, 8x8", "Seen both.")
	contains(t, d.model.Last(), imageURL)
}

func TestCodexIsSentAnImageUnderCompact(t *testing.T) {
	site, imageURL := smallSite(t)
	model, _ := ct.NewModel(t)
	fetch := ct.JSON(ct.Object{"url": site.URL + "/chart"})
	model.Will(ct.Code("image((await tools.mcp__pairhelm__web_fetch("+fetch+")).content[1])"), ct.Say("Done."))
	server := fmt.Sprintf(`mcp_servers.pairhelm={command=%q,args=["mcp","--compact"],required=true,env={PAIRHELM_ALLOW_HOSTS=%q}}`, program, site.Listener.Addr())
	cmd := exec.CommandContext(t.Context(), "codex", "exec", "--model", ct.CodeModeModel, "-c", server, "Look at the chart.")
	cmd.Dir = repotest.New(t, "a.txt", "a\n").Root
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	contains(t, model.Last(), imageURL)
}

func TestFetchHasCodexAnswerAQuestionFromFarDownAPage(t *testing.T) {
	model, _ := ct.NewModel(t)
	model.Will(ct.Say("Three kilos."))
	page := pageToSummarise(t, strings.Repeat("## Colours\n\nThey come in red.\n\n", 2000)+"## Weight\n\nA widget has 3 kg.\n")
	got := pairhelm(t, t.TempDir(), "fetch", "--question", "What is the weight?", page["url"].(string))
	contains(t, got.stdout, "A widget has 3 kg.\n\nAnswer by Codex, from the text above:\nThree kilos.")
	contains(t, model.Last(), "What is the weight?", "A widget has 3 kg.")
	lacks(t, model.Last(), "They come in red.")
}
