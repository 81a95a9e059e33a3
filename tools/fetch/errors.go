package fetch

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
)

// explain adds to a failed request the URL, and what to do where the cause suggests it.
func explain(ctx context.Context, u *url.URL, err error) error {
	if errors.Is(err, ErrRefused) {
		return err
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
		if !errors.Is(err, ctx.Err()) && !errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("%w: %w", ctx.Err(), err)
		}
	}
	return fmt.Errorf("fetch %s: %w%s", show(u), err, cure(err))
}

func cure(err error) string {
	op, _ := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "; it timed out, so try again later or use another source"
	case op != nil && (op.Op == "proxyconnect" || strings.HasPrefix(op.Op, "socks")):
		return "; the proxy failed, so check HTTPS_PROXY, HTTP_PROXY and NO_PROXY"
	case has[*net.DNSError](err):
		return "; check the host's spelling and the network connection"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "; check the port, and that the server is running"
	case has[*tls.CertificateVerificationError](err):
		return "; the certificate is not trusted, and a private authority must be added to the system's store"
	case has[tls.RecordHeaderError](err):
		return "; the server does not speak HTTPS, so try http://"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return "; the server broke off its reply, so try again"
	case errors.Is(err, gzip.ErrHeader), errors.Is(err, gzip.ErrChecksum), errors.Is(err, zlib.ErrHeader),
		errors.Is(err, zlib.ErrChecksum), has[flate.CorruptInputError](err):
		return "; the compressed reply is damaged, so try again"
	case op != nil:
		return "; check the network connection"
	}
	return ""
}

func has[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func statusError(reply *http.Response) error {
	advice := "check the URL"
	switch code := reply.StatusCode; {
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		advice = "the page needs a login or turns away programs, so look for another source"
	case code == http.StatusNotFound, code == http.StatusGone:
		advice = "check the URL, or search for the page"
	case code == http.StatusProxyAuthRequired:
		advice = "the proxy wants credentials, which go in HTTPS_PROXY and HTTP_PROXY"
	case code == http.StatusTooManyRequests, code >= 500:
		advice = "try again later"
	case code/100 == 3:
		advice = "the server names no page to go to, so look for another address"
	}
	if after := reply.Header.Get("Retry-After"); after != "" {
		advice += fmt.Sprintf(" (Retry-After: %s)", clip(after))
	}
	status := strings.TrimSpace(fmt.Sprint(reply.StatusCode, " ", http.StatusText(reply.StatusCode)))
	return fmt.Errorf("fetch %s: HTTP %s; %s", show(reply.Request.URL), status, advice)
}

// show gives a URL for a message, without its credentials.
func show(u *url.URL) string {
	bare := *u
	bare.User = nil
	return clip(bare.String())
}

// clip keeps a server's words from flooding a message.
func clip(s string) string {
	const limit = 500
	if len(s) > limit {
		s = s[:limit] + "…"
	}
	return strings.ToValidUTF8(s, "")
}
