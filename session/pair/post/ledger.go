package post

import "pairhelm/session/storage"

const (
	ledgerVersion = 1
	maxEntries    = 2000
)

// Ledger is the file that says where each of the user's comments was posted. A comment
// outlives its branch, so without it every later pull request would get the comment too.
type Ledger struct{ Path string }

type ledgerFile struct {
	Entries []ledgerEntry `json:"entries"` // The latest last.
}

type ledgerEntry struct {
	Comment     string `json:"comment"`
	PullRequest string `json:"pull_request"`
}

// ledgerKey changes with a comment's text, so that one which was edited is posted again.
func ledgerKey(comment Item) string { return digest(comment.ID, comment.Body) }

// postedTo gives the names of pull requests by ledgerKey.
func (l Ledger) postedTo() (map[string]string, error) {
	var file ledgerFile
	err := storage.ReadJSON(l.Path, ledgerVersion, &file)
	names := map[string]string{}
	for _, entry := range file.Entries {
		names[entry.Comment] = entry.PullRequest
	}
	return names, err
}

func (l Ledger) record(posted []Item, pullRequest string) error {
	var file ledgerFile
	return storage.UpdateJSON(l.Path, ledgerVersion, &file, func() error {
		for _, item := range posted {
			if item.Comment {
				file.Entries = append(file.Entries, ledgerEntry{Comment: ledgerKey(item), PullRequest: pullRequest})
			}
		}
		file.Entries = file.Entries[max(len(file.Entries)-maxEntries, 0):]
		return nil
	})
}
