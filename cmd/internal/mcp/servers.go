package mcp

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"pairhelm/session/storage"

	"github.com/google/renameio/v2"
)

const (
	serverName = "pairhelm"
	serversKey = "mcpServers"
	emptyFile  = "{}\n"
)

// entry tells a client how to start a server.
type entry struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// serverList is a client's mcp.json.
type serverList struct {
	path, text string
	exists     bool
}

func readServerList(path string) (*serverList, error) {
	data, err := storage.ReadText(path)
	list := &serverList{path: path, text: string(data), exists: err == nil}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; check the file's owner and mode", err)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		list.text = emptyFile
	}
	return list, list.check()
}

func (l *serverList) check() error {
	if err := storage.DecodeJSON(l.path, []byte(l.text), new(struct{})); err != nil {
		return err
	}
	top, isObject := objectAt(l.text, 0)
	_, serversAreObject := l.servers()
	if !isObject || top.has(serversKey) && !serversAreObject {
		return fmt.Errorf(`%s is not a list of servers; give it the form {"%s": {…}}`, l.path, serversKey)
	}
	return nil
}

func (l *serverList) top() object {
	top, _ := objectAt(l.text, 0)
	return top
}

func (l *serverList) servers() (object, bool) { return l.top().child(serversKey) }

// command is the program of the entry under our name. It is empty when there is no
// entry, or one that starts something else.
func (l *serverList) command() string {
	var e entry
	servers, _ := l.servers()
	servers.decode(serverName, &e)
	if filepath.Base(e.Command) != serverName {
		return ""
	}
	return e.Command
}

// add lists the server. In an entry that is already there it sets only the program, since
// the user may have given it a folder or keys.
func (l *serverList) add(e entry) error {
	if !l.top().has(serversKey) {
		l.text = l.top().with(serversKey, struct{}{})
	}
	servers, _ := l.servers()
	switch {
	case !servers.has(serverName):
		l.text = servers.with(serverName, e)
	case l.command() == "":
		return fmt.Errorf("%s has a server named %s that does not start pairhelm; rename or remove it", l.path, serverName)
	default:
		ours, _ := servers.child(serverName)
		l.text = ours.with("command", e.Command)
	}
	return nil
}

// remove takes our entry out, and with dropList the list too if that empties it.
func (l *serverList) remove(dropList bool) {
	for l.command() != "" {
		servers, _ := l.servers()
		l.text = servers.without(serverName)
	}
	if servers, _ := l.servers(); dropList && len(servers.members) == 0 {
		l.text = l.top().without(serversKey)
	}
}

// save keeps the file's mode, and a link to it from a dotfiles repository.
func (l *serverList) save() error {
	return renameio.WriteFile(storage.Target(l.path), []byte(l.text), 0o600)
}
