package githubtest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// installFake puts the test binary on the PATH under the name gh.
func (h *Hub) installFake(dir string) {
	self, err := os.Executable()
	h.check(err)
	h.check(os.Symlink(self, filepath.Join(dir, "gh")))
	h.t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// PlayGH acts as gh and exits, if the test binary was started under that name. It plays an
// old gh, which has no baseRefOid and prints each page apart; host tests have a current one.
func PlayGH() {
	if filepath.Base(os.Args[0]) != "gh" {
		return
	}
	args := os.Args[1:]
	var err error
	switch {
	case args[0] == "--version":
		fmt.Println("gh version 2.23.0")
	case os.Getenv("GH_TOKEN") == "":
		fmt.Fprintln(os.Stderr, "To get started with GitHub CLI, please run:  gh auth login")
		os.Exit(4)
	case slices.Contains(args, "git-credential"):
		fmt.Printf("username=x-access-token\npassword=%s\n", os.Getenv("GH_TOKEN"))
	case args[0] == "auth":
		fmt.Println(os.Getenv("GH_TOKEN"))
	case args[0] == "pr":
		err = playView(args)
	default:
		err = playAPI(args)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// playView is `gh pr view --json FIELDS [NUMBER]`.
func playView(args []string) error {
	if strings.Contains(args[3], "baseRefOid") {
		return errors.New(`Unknown JSON field: "baseRefOid"`) //nolint:revive,staticcheck // These are gh's words.
	}
	number, _ := strconv.Atoi(args[len(args)-1])
	variables := object{"pr_number": number}
	if number == 0 {
		branch, _ := exec.Command("git", "branch", "--show-current").Output()
		variables["headRefName"] = strings.TrimSpace(string(branch))
	}
	query, _ := json.Marshal(object{"variables": variables})
	_, body, err := call(http.MethodPost, "/graphql", bytes.NewReader(query))
	if err != nil {
		return err
	}
	var reply struct {
		Errors []struct{ Message string }
		Data   struct {
			Repository struct {
				PullRequest  object
				PullRequests struct{ Nodes []object }
			}
		}
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return err
	}
	if len(reply.Errors) > 0 {
		return fmt.Errorf("GraphQL: %s", reply.Errors[0].Message)
	}
	found := append(reply.Data.Repository.PullRequests.Nodes, reply.Data.Repository.PullRequest)[0]
	if found == nil {
		return fmt.Errorf("no pull requests found for branch %q", variables["headRefName"])
	}
	delete(found, "baseRefOid")
	return json.NewEncoder(os.Stdout).Encode(found)
}

// playAPI is `gh api PATH`, with --paginate or `--input -`.
func playAPI(args []string) error {
	method := http.MethodGet
	if slices.Contains(args, "--input") {
		method = http.MethodPost
	}
	input, _ := io.ReadAll(os.Stdin)
	for page := 1; ; page++ {
		response, body, err := call(method, fmt.Sprintf("/%s?page=%d", args[1], page), bytes.NewReader(input))
		if err != nil {
			return err
		}
		fmt.Print(string(body))
		if response.status >= http.StatusBadRequest {
			var refusal struct{ Message string }
			_ = json.Unmarshal(body, &refusal)
			return fmt.Errorf("gh: %s (HTTP %d)", refusal.Message, response.status)
		}
		if !response.hasNextPage {
			return nil
		}
	}
}

// head is what a caller needs of a response besides its body.
type head struct {
	status      int
	hasNextPage bool
}

func call(method, path string, input io.Reader) (head, []byte, error) {
	transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", filepath.Join(os.Getenv("GH_CONFIG_DIR"), socketName))
	}}
	request, err := http.NewRequest(method, "http://hub"+path, input)
	if err != nil {
		return head{}, nil, err
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return head{}, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return head{status: response.StatusCode, hasNextPage: response.Header.Get("Link") != ""}, body, err
}
