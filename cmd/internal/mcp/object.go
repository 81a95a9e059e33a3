package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// object is a JSON object in a file that belongs to someone else. Its edits splice the
// file's text, so that order, spacing and every other byte stay as they were.
type object struct {
	text    string // The whole file, which must be valid JSON.
	open    int    // Where the brace is.
	members []member
}

type member struct {
	key               string
	start, value, end int // Where the key starts, where the value starts, and its end.
}

// objectAt reads the value that comes first at or after an offset, if it is an object.
func objectAt(text string, offset int) (o object, ok bool) {
	dec := json.NewDecoder(strings.NewReader(text[offset:]))
	here := func() int { return offset + int(dec.InputOffset()) }
	if token, _ := dec.Token(); token != json.Delim('{') {
		return o, false
	}
	o.text = text
	o.open = here() - 1
	for dec.More() {
		start := here() + strings.IndexByte(text[here():], '"')
		var value json.RawMessage
		key, err := dec.Token()
		if err != nil || dec.Decode(&value) != nil {
			return o, false
		}
		name, _ := key.(string)
		o.members = append(o.members, member{key: name, start: start, value: here() - len(value), end: here()})
	}
	_, err := dec.Token()
	return o, err == nil
}

// find takes the last of repeated keys, as JavaScript does.
func (o object) find(key string) (int, bool) {
	for i, m := range slices.Backward(o.members) {
		if m.key == key {
			return i, true
		}
	}
	return 0, false
}

func (o object) has(key string) bool {
	_, found := o.find(key)
	return found
}

// child gives a member's value, if that is an object.
func (o object) child(key string) (object, bool) {
	if i, found := o.find(key); found {
		return objectAt(o.text, o.members[i].value)
	}
	return object{}, false
}

// decode fills v from a member, as far as it can.
func (o object) decode(key string, v any) {
	if i, found := o.find(key); found {
		_ = json.Unmarshal([]byte(o.text[o.members[i].value:o.members[i].end]), v)
	}
}

// with gives the file with a member replaced where it is, or added last.
func (o object) with(key string, value any) string {
	outer := o.indentAt(o.open)
	step, newline := o.style()
	indent := outer + step
	if len(o.members) > 0 && o.indentAt(o.members[0].start) != outer {
		indent = o.indentAt(o.members[0].start)
	}
	encoded := strings.ReplaceAll(encode(value, indent, step), "\n", newline)
	if i, found := o.find(key); found {
		return o.text[:o.members[i].value] + encoded + o.text[o.members[i].end:]
	}
	added := newline + indent + encode(key, "", "") + ": " + encoded
	if len(o.members) == 0 {
		return o.text[:o.open+1] + added + newline + outer + o.text[o.open+1:]
	}
	end := o.members[len(o.members)-1].end
	return o.text[:end] + "," + added + o.text[end:]
}

// without undoes with.
func (o object) without(key string) string {
	i, found := o.find(key)
	switch {
	case !found:
		return o.text
	case i > 0:
		return o.text[:o.members[i-1].end] + o.text[o.members[i].end:]
	case len(o.members) > 1:
		return o.text[:o.members[0].start] + o.text[o.members[1].start:]
	}
	_, newline := o.style()
	return o.text[:o.open+1] + strings.TrimPrefix(o.text[o.members[0].end:], newline+o.indentAt(o.open))
}

// indentAt gives the indent of the line that holds an offset.
func (o object) indentAt(offset int) string {
	line := o.text[strings.LastIndexByte(o.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// style gives the file's step of indentation and its line ending.
func (o object) style() (step, newline string) {
	newline = "\n"
	if strings.Contains(o.text, "\r\n") {
		newline = "\r\n"
	}
	return cmp.Or(o.indentAt(max(strings.IndexByte(o.text, '"'), 0)), "  "), newline
}

func encode(value any, prefix, step string) string {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent(prefix, step)
	_ = enc.Encode(value) // Only strings and structs of them come here.
	return strings.TrimSuffix(out.String(), "\n")
}
