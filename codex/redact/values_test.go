package redact

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func knownIn(file, text string) *Known {
	sources := map[string]string{}
	for _, value := range ValuesOf(file, text) {
		sources[value] = file
	}
	return NewKnown(sources)
}

func TestTheSecretsOfCredentialFilesAreKnown(t *testing.T) {
	marked := regexp.MustCompile(`«(.*?)»`)
	for _, e := range examples(t, "credentials.txt") {
		for _, text := range []string{e.text(), strings.ReplaceAll(e.text()+"\n", "\n", "\r\n")} {
			values := ValuesOf(e.path, text)
			secrets := marked.FindAllStringSubmatch(e.marked, -1)
			if len(secrets) == 0 && len(values) > 0 {
				t.Errorf("%s: %q has the secrets %q", e.path, text, values)
			}
			for _, secret := range secrets {
				if !slices.Contains(values, secret[1]) {
					t.Errorf("%s: %q has only the secrets %q", e.path, text, values)
				}
			}
		}
	}
}

func TestAKnownSecretIsMaskedInEverySpelling(t *testing.T) {
	masker := Masker{Known: knownIn(".env", `A='p@ss"w0rd&9'`+"\nB=postgres://app:s3cr%23t-x9@db/app\nC=Zk3v9Qw1\n")}
	for _, secret := range []string{`p@ss"w0rd&9`, `p@ss\"w0rd&9`, `p@ss\"w0rd\u00269`, "p%40ss%22w0rd%269", "s3cr#t-x9", "s3cr%23t-x9", "Zk3v9Qw1"} {
		got, count := masker.File("a.log", "with"+secret+", then "+secret)
		if count != 2 || !regexp.MustCompile(`^with\[masked:\w+\], then \[masked:\w+\]$`).MatchString(got) {
			t.Errorf("%s: got %s", secret, got)
		}
	}
	if got, _ := masker.Prose(`password = "Zk3v9Qw1-and-more-7"`); strings.Contains(got, "more") {
		t.Errorf("a known secret hid the longer one around it: %s", got)
	}
}

func TestLeaksInURLs(t *testing.T) {
	const keyID = "AKIA" + "Q3EGRV7XN2WLK5TB"
	const jwt = "eyJhbGciOiJIUzI1NiJ9.eyJpc3MiOiJnaXRodWIuY29tIn0.kP3x9Qw7Lm2Zt5Rb8Yc1Vd4Hn6Js0Fg"
	const token = "glptt-" + "9f2c4e6a8b0d1f3e5a7c9b2d4f6e8a0c1b3d5f7e"
	known := knownIn(".env", "AWS_ACCESS_KEY_ID="+keyID+"\nA='p@ss w0rd/9xQ7z'\nB=Zk3v9Qw1x7\nHOST=api.example.com\n")
	for address, want := range map[string]bool{
		"https://a.example/?q=Zk3v9Qw1x7":                                     true,
		"https://Zk3v9Qw1x7.a.example/":                                       true,
		"https://a.example/%5Ak3v9Qw1x7%zz":                                   true,
		"https://a.example/?q=p%40ss+w0rd%2F9xQ7z":                            true,
		"https://a.example/?u=https%3A%2F%2Fb%2F%3Fq%3D%255Ak3v9Qw1x7":        true,
		"https://a.example/?u=%22" + token:                                    true,
		"https://me:" + token + "@a.example/":                                 true,
		"https://a.example/?k=" + keyID:                                       true,
		"https://a.example/?X-Amz-Signature=1&q=Zk3v9Qw1x7":                   true,
		"https://a.example/?X-Amz-Signature=1&X-Amz-Credential=" + token:      true,
		"https://api.example.com/v1?token=9f8e7d6c5b4a3210&password=hunter2x": false,
		"https://a.example/sk-learn-in-one-day-3f2a1b4c5d6e":                  false,
		"https://a.example/a.png?jwt=" + jwt:                                  false,

		"https://a.example/f?sv=2024&sig=kP3x9Qw7Lm2Zt5Rb8Yc1Vd4Hn6Js0FgkP3x9Qw7Lm2Z%3D":                                   false,
		"https://a.example/f?X-Amz-Credential=" + keyID + "%2F20260101%2Fus-east-1%2Fs3%2Faws4_request&X-Amz-Signature=9f": false,
		"https://a.example/f?AWSAccessKeyId=" + keyID + "&Expires=1&Signature=kP3x9Qw7":                                    false,
	} {
		if _, got := known.InURL(address); got != want {
			t.Errorf("%s: got %t", address, got)
		}
	}
}

func FuzzValuesKeepLines(f *testing.F) {
	for _, e := range examples(f, "credentials.txt") {
		f.Add(e.path, e.text())
	}
	f.Fuzz(func(t *testing.T, path, text string) {
		known := knownIn(path, text)
		known.InURL(text)
		got, _ := Masker{Known: known}.File(path, text)
		if strings.Count(got, "\n") != strings.Count(text, "\n") || strings.Count(got, "\r") != strings.Count(text, "\r") {
			t.Errorf("%q became %q", text, got)
		}
	})
}
