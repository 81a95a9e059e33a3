// Package peer is one end of a conversation in JSON lines, in which either end may call
// the other. Pi's extension and the second terminal both speak it.
package peer

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// The longest line has room for the largest patch, and for many thousands of tools.
const maxLineBytes = 128 << 20

// ErrGone means that the other end has hung up.
var ErrGone = errors.New("the connection to Pi has ended")

// message is a call (id and method), a notice (method alone) or an answer (id alone).
// The methods cancel and progress are about the call that has their id.
type message[Body any] struct {
	ID     int64  `json:"id,omitempty"`
	Method string `json:"method,omitempty"`
	Body   Body   `json:"body,omitempty"`
	Error  string `json:"error,omitempty"`
}

type (
	incoming = message[json.RawMessage]
	outgoing = message[any]
)

// Handler answers a call. Calls run in parallel. Notices run in order, before the next
// line is read, so their handlers must not call the other end.
type Handler func(ctx context.Context, body json.RawMessage) (any, error)

// Methods are handlers by name.
type Methods map[string]Handler

// Takes gives a handler its body decoded.
func Takes[Body any](handle func(context.Context, Body) (any, error)) Handler {
	return func(ctx context.Context, raw json.RawMessage) (any, error) {
		var body Body
		if err := decode(raw, &body); err != nil {
			return nil, err
		}
		return handle(ctx, body)
	}
}

// Does makes a handler of work that takes nothing and gives nothing.
func Does(work func(context.Context) error) Handler {
	return func(ctx context.Context, _ json.RawMessage) (any, error) { return nil, work(ctx) }
}

func decode(raw json.RawMessage, into any) error {
	if len(raw) == 0 || into == nil {
		return nil
	}
	if err := json.Unmarshal(raw, into); err != nil {
		return fmt.Errorf("the message has the wrong shape: %w", err)
	}
	return nil
}

// Peer is safe for parallel use.
type Peer struct {
	gone     chan struct{}
	handlers sync.WaitGroup

	writing sync.Mutex
	out     *json.Encoder

	mu      sync.Mutex
	lastID  int64
	asked   map[int64]chan incoming
	running map[int64]context.CancelFunc
}

// New writes to w. It hears nothing until Serve runs.
func New(w io.Writer) *Peer {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return &Peer{out: out, gone: make(chan struct{}), asked: map[int64]chan incoming{}, running: map[int64]context.CancelFunc{}}
}

// Serve reads r until it ends or ctx does, then cancels the handlers and waits for them.
func (p *Peer) Serve(ctx context.Context, r io.Reader, methods Methods) error {
	ctx, stop := context.WithCancel(ctx)
	defer p.handlers.Wait()
	defer close(p.gone)
	defer stop()
	lines := make(chan string)
	failed := make(chan error, 1)
	go func() {
		scanner := bufio.NewScanner(r)
		scanner.Buffer(nil, maxLineBytes)
		for scanner.Scan() {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
		failed <- scanner.Err()
	}()
	for {
		select {
		case line := <-lines:
			p.receive(ctx, line, methods)
		case err := <-failed:
			return err
		case <-ctx.Done():
			return nil
		}
	}
}

func (p *Peer) receive(ctx context.Context, line string, methods Methods) {
	var msg incoming
	if err := json.Unmarshal([]byte(line), &msg); err != nil {
		p.answer(0, nil, fmt.Errorf("pairhelm passed over a line that is not a message: %w", err))
		return
	}
	p.mu.Lock()
	waiting := p.asked[msg.ID]
	cancel := p.running[msg.ID]
	p.mu.Unlock()
	switch handle := methods[msg.Method]; {
	case msg.Method == "":
		select {
		case waiting <- msg:
		default:
		}
	case msg.Method == "cancel":
		if cancel != nil {
			cancel()
		}
	case handle == nil:
		p.answer(msg.ID, nil, fmt.Errorf("pairhelm has no method %q; run `pairhelm install pi`, then /reload", msg.Method))
	case msg.ID == 0:
		if _, err := handle(ctx, msg.Body); err != nil {
			p.answer(0, nil, err)
		}
	default:
		p.start(ctx, msg, handle)
	}
}

type progressKey struct{}

func (p *Peer) start(ctx context.Context, call incoming, handle Handler) {
	ctx, cancel := context.WithCancel(context.WithValue(ctx, progressKey{}, func(text string) {
		_ = p.send(outgoing{ID: call.ID, Method: "progress", Body: text})
	}))
	p.mu.Lock()
	p.running[call.ID] = cancel
	p.mu.Unlock()
	p.handlers.Go(func() {
		defer cancel()
		result, err := handle(ctx, call.Body)
		p.mu.Lock()
		delete(p.running, call.ID)
		p.mu.Unlock()
		p.answer(call.ID, result, err)
	})
}

// Progress gives the way for a call's handler to say how far it is.
func Progress(ctx context.Context) func(text string) {
	tell, _ := ctx.Value(progressKey{}).(func(string))
	return tell
}

func (p *Peer) answer(id int64, result any, err error) {
	if err == nil {
		err = p.send(outgoing{ID: id, Body: result})
	}
	if err != nil {
		_ = p.send(outgoing{ID: id, Error: err.Error()})
	}
}

func (p *Peer) send(msg outgoing) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	return p.out.Encode(msg)
}

// Notify expects no answer. If the other end has gone, Serve is about to say so.
func (p *Peer) Notify(method string, body any) {
	_ = p.send(outgoing{Method: method, Body: body})
}

// Call waits for the answer and decodes it into result, unless that is nil.
func (p *Peer) Call(ctx context.Context, method string, body, result any) error {
	answered := make(chan incoming, 1)
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.asked[id] = answered
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.asked, id)
	}()
	if p.send(outgoing{ID: id, Method: method, Body: body}) != nil {
		return ErrGone
	}
	select {
	case answer := <-answered:
		if answer.Error != "" {
			return errors.New(answer.Error)
		}
		return decode(answer.Body, result)
	case <-p.gone:
		return ErrGone
	case <-ctx.Done():
		return ctx.Err()
	}
}
