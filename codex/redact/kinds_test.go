package redact

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// examples reads a table in testdata. A line "== path" begins the examples of a file, and
// each further line is one, with ⏎ for a line break. «These» are the secrets.
func examples(t testing.TB, name string) (cases []example) {
	t.Helper()
	table, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	path := ""
	for line := range strings.Lines(string(table)) {
		line = strings.TrimSuffix(line, "\n")
		if name, found := strings.CutPrefix(line, "== "); found {
			path = name
		} else if line != "" {
			// The ¦ keeps scanners from taking these made-up tokens for real ones.
			cases = append(cases, example{path: path, marked: strings.NewReplacer("⏎", "\n", "¦", "").Replace(line)})
		}
	}
	return cases
}

type example struct{ path, marked string }

func (e example) text() string { return strings.NewReplacer("«", "", "»", "").Replace(e.marked) }

func (e example) want(key []byte) string {
	return regexp.MustCompile(`«.*?»`).ReplaceAllStringFunc(e.marked, func(secret string) string {
		return keyedMask(key)(strings.Trim(secret, "«»"))
	})
}

func TestExactlyTheSecretsAreMasked(t *testing.T) {
	key := []byte("key")
	savedAs := map[string]func(string) string{
		"LF":   func(text string) string { return text },
		"CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text+"\n", "\n", "\r\n") },
	}
	for _, e := range append(examples(t, "secrets.txt"), examples(t, "ordinary.txt")...) {
		for name, save := range savedAs {
			got, count := Masker{Key: key}.File(e.path, save(e.text()))
			if got != save(e.want(key)) || (count > 0) != strings.Contains(e.marked, "«") {
				t.Errorf("%s (%s): %q became %q", e.path, name, e.marked, got)
				break
			}
		}
	}
}

func TestAMaskTellsSecretsApartAndNothingElse(t *testing.T) {
	mask := func(text, key string) string {
		masked, _ := Masker{Key: []byte(key)}.File("a.yml", text)
		return masked[strings.Index(masked, "["):]
	}
	first := mask("password: hunter2x", "one")
	if !regexp.MustCompile(`^\[masked:[0-9a-f]{6}\]$`).MatchString(first) || !HasMask(first) || HasMask("a[masked:len(a)]") {
		t.Errorf("the mask is %s", first)
	}
	if first != mask("db_pass=hunter2x", "one") || first == mask("password: hunter2y", "one") || first == mask("password: hunter2x", "two") {
		t.Error("a mask must depend on the secret and the key, and on nothing else")
	}
}

func TestCredentialFiles(t *testing.T) {
	for file := range strings.FieldsSeq(`.env a/.ENV.Local prod.env .env.bak .env.sh .env.json .env.ts.bak .ssh/.env.py .envrc Deploy.PEM api.example.com.key a/.SSH/config id_rsa id_ed25519_work
		secrets.yaml secrets.prod.yml prod.tfvars a.auto.tfvars.json terraform.tfstate.backup auth.json .codex/auth.json .docker/config.json
		.aws/credentials .aws/sso/cache/a.json .kube/config .kube/prod kubeconfig kubeconfig.yaml client_secret_1.json .npmrc .pgpass .my.cnf`) {
		if !IsCredentialFile(file) {
			t.Errorf("%s is not withheld", file)
		}
	}
	for file := range strings.FieldsSeq(`.env.example .env.local.sample .env.dist env.go .env.ts prod.env.py .env.d.ts keys.go id_rsa.pub secrets.go secrets.example.yaml
		i18n/en/auth.json public/locales/de/auth.json lang/fr/credentials.yml src/en-US/auth.json schemas/auth.json .docker/Dockerfile .docker/nginx/site.conf
		.aws/task-definition.json .kube/deployment.yaml credentials.py k8s/service-account.yaml main.tf`) {
		if IsCredentialFile(file) {
			t.Errorf("%s is withheld", file)
		}
	}
}

func FuzzMaskingKeepsLinesAndEnds(f *testing.F) {
	for _, e := range examples(f, "secrets.txt") {
		f.Add(e.path, e.text())
	}
	f.Fuzz(func(t *testing.T, path, text string) {
		once, _ := (Masker{}).File(path, text)
		if strings.Count(once, "\n") != strings.Count(text, "\n") || strings.Count(once, "\r") != strings.Count(text, "\r") {
			t.Errorf("%q became %q", text, once)
		}
		if twice, count := (Masker{}).File(path, once); twice != once || count != 0 {
			t.Errorf("%q became %q and then %q", text, once, twice)
		}
	})
}

// A text may be cut anywhere, as logs and events are.
func TestEveryPieceOfAnExampleCanBeMasked(t *testing.T) {
	for _, e := range append(examples(t, "secrets.txt"), examples(t, "ordinary.txt")...) {
		text := e.text()
		for i := range len(text) {
			for _, piece := range []string{text[:i], text[i:]} {
				if got, _ := (Masker{}).File(e.path, piece); strings.Count(got, "\n") != strings.Count(piece, "\n") {
					t.Errorf("%q became %q", piece, got)
				}
			}
		}
	}
}
