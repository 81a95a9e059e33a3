package withhold

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"pairhelm/session/git/repotest"
)

func TestTheValuesOfCredentialFilesAreMaskedAndRefused(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	repo := repotest.New(t)
	repo.Write(".gitignore", ".env\nprivate/\nnode_modules/\n", ".env.example", "DEMO=d3m0Va1ue9x\n").Commit()
	repo.Write(
		".env", "\ufeffDEMO=d3m0Va1ue9x\r\nTHING=q8Zt3LmW9x\r\nMODE=development\r\n",
		".env.example", "DEMO=d3m0Va1ue9x\nTHING=q8Zt3LmW9x\n",
		"private/deep/secrets.yaml", "thing: k3Zt9LmW9xQ2\n",
		"node_modules/a/.env", "THING=n0tM1ne7xQ\n")
	if err := syscall.Mkfifo(repo.Path(".env.local"), 0o600); err != nil {
		t.Fatal(err)
	}
	masker, err := LoadMasker(repo.Root)
	if err != nil {
		t.Fatal(err)
	}
	for value, secret := range map[string]bool{"q8Zt3LmW9x": true, "k3Zt9LmW9xQ2": true, "d3m0Va1ue9x": false, "development": false, "n0tM1ne7xQ": false} {
		file, _ := masker.File("a.go", `var a = "`+value+`"`)
		urlErr := CheckURL(repo.Root, "https://example.com/"+value)
		queryErr := CheckQuery(repo.Root, "what is "+value)
		all := fmt.Sprint(file, masker.Prose("got "+value), urlErr, queryErr)
		if strings.Contains(all, value) == secret || (urlErr != nil) != secret || (queryErr != nil) != secret {
			t.Errorf("%s: got %s", value, all)
		}
	}

	before := masker.Version()
	repo.Write(".env", "THING=an0th3rVa1ue\n")
	if later, _ := LoadMasker(repo.Root); later.Version() == before {
		t.Error("a copy that was masked without the new value would be kept")
	}
}

// BenchmarkCheckURL is what each fetch pays, and a review in the background, to find the
// credential files among 10,000 others.
func BenchmarkCheckURL(b *testing.B) {
	repo := repotest.New(b, ".env", "THING=q8Zt3LmW9x\n")
	for i := range 10_000 {
		repo.Write(fmt.Sprintf("src/%d/%d.go", i/20, i), "")
	}
	for b.Loop() {
		if CheckURL(repo.Root, "https://example.com/q8Zt3LmW9x") == nil {
			b.Fatal("the secret was not found")
		}
	}
}
