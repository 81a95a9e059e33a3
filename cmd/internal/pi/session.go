// Package pi is the Pi adapter: the TypeScript extension, the Go child that the extension
// starts for each session, and the way to that child from a second terminal.
package pi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"sync"

	"pairhelm/cmd/internal/install"
	"pairhelm/cmd/internal/pi/branch"
	"pairhelm/cmd/internal/pi/overlay"
	"pairhelm/cmd/internal/pi/peer"
	"pairhelm/session/pair"
	"pairhelm/session/rules"
	"pairhelm/session/selection"
	"pairhelm/tools"
	"pairhelm/ui/kit"
)

const hostName = "Pi"

// greeting is the extension's first call. It makes no other until this one is answered.
type greeting struct {
	Build, Dir, Mode, Session string
	PiVersion                 string
	Trusted                   bool
	Restored                  bool                // An earlier child of this session did that.
	Taken                     []install.TakenName // Our names that other extensions have.
	Way                       install.Way         // How the extension was installed.
	Launched                  bool                // Pi has just started or reloaded.
}

// paths reads a path as the running Pi's own tools do.
func (g *greeting) paths() rules.Set {
	return rules.Set{Dir: g.Dir, StripsAt: stripsAt(g.PiVersion)}
}

// session is the child's side of one Pi session.
type session struct {
	ctx      context.Context
	pi       *peer.Peer
	registry *tools.Registry
	workers  sync.WaitGroup
	branch   branch.Branch
	overlay  *overlay.Overlay
	typed    typedRun
	asking   chan struct{} // Holds a token while one of our own tools has a question open.

	greeted chan struct{} // Closed once the fields below are set.
	greeting
	project *pair.Project
	pairing pairing
}

// Serve is the Go child. It returns when Pi closes in or ctx ends, and leaves nothing running.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	s := &session{ctx: ctx, pi: peer.New(out), registry: tools.New(), greeted: make(chan struct{})}
	s.asking = make(chan struct{}, 1)
	s.branch.Pi = s.pi
	s.overlay = overlay.New(s.pi)
	defer s.workers.Wait()
	defer stop()
	return s.pi.Serve(ctx, in, s.methods())
}

func (s *session) methods() peer.Methods {
	methods := peer.Methods{
		"call":           peer.Takes(s.callTool),
		"allowAlways":    peer.Takes(func(ctx context.Context, a allowance) (any, error) { return nil, a.save(ctx, &s.branch) }),
		"command":        peer.Takes(s.runCommand),
		"presets":        peer.Takes(completePreset),
		"restore":        peer.Does(s.branch.Restore),
		"followDefaults": peer.Does(s.branch.FollowDefaults),
		"reconnect":      peer.Does(func(ctx context.Context) error { return s.branch.Change(ctx, selection.Snapshot.Reconnect) }),
	}
	s.pairing.handle(methods)
	for name, handle := range methods {
		methods[name] = s.onceGreeted(handle)
	}
	maps.Copy(methods, judgingMethods())
	var once sync.Once
	methods["start"] = peer.Takes(func(ctx context.Context, hello greeting) (_ any, err error) {
		once.Do(func() { err = s.start(ctx, hello) })
		return nil, err
	})
	methods["changed"] = peer.Takes(func(_ context.Context, arrivals int) (any, error) {
		s.branch.Changed(arrivals)
		return nil, nil
	})
	s.overlay.Handle(methods)
	return methods
}

func (s *session) onceGreeted(handle peer.Handler) peer.Handler {
	return func(ctx context.Context, body json.RawMessage) (any, error) {
		select {
		case <-s.greeted:
			return handle(ctx, body)
		default:
			return nil, errors.New("the session has not been started")
		}
	}
}

func (s *session) start(ctx context.Context, hello greeting) error {
	if hello.Build != newManifest(s.registry).Build {
		return fmt.Errorf("pairhelm's extension and its program are from different versions; /reload, or if that does not help, %s, then /reload", hello.Way.Repair)
	}
	s.greeting = hello
	s.project = pair.Open(hello.Dir)
	s.project.SessionRules = func() []rules.Rule { return callRules(s.branch.Latest().Entry) }
	s.branch.Root = s.project.Root
	s.branch.Warn = s.warn
	s.branch.Unusable = s.unusableTools()
	s.branch.Consented = s.pairing.consented
	s.pairing.start(s)
	close(s.greeted)

	s.warn(s.restore(ctx))
	s.tellOfInstallation()
	s.workers.Go(func() { s.branch.Follow(s.ctx) })
	s.workers.Go(func() { s.pairing.follow(s.ctx) })
	s.workers.Go(func() {
		if err := (socketServer{session: s}).listen(); err != nil {
			s.warn(fmt.Errorf("a second terminal cannot reach this session: %w", err))
		}
	})
	return nil
}

// say shows the user a line. Its level is info, warning or error.
func (s *session) say(level, text string) {
	s.pi.Notify("say", map[string]string{"level": level, "text": kit.Text(text)})
}

func (s *session) warn(err error) {
	if err != nil && s.ctx.Err() == nil && !errors.Is(err, peer.ErrGone) {
		s.say("warning", "pairhelm: "+err.Error())
	}
}

// message gives Pi's model a text, which the user sees too.
func (s *session) message(ctx context.Context, text string, startTurn bool) error {
	return s.pi.Call(ctx, "message", map[string]any{"text": kit.Source(text), "startTurn": startTurn}, nil)
}
