package node

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/internal/interrupt"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/internal/wire"
)

const (
	// width is how many blobs are pulled at once, and how many ranges of each.
	width = 4
	// tries is how often a request is made before giving up, when it or its reply is lost or corrupt.
	tries = 3
)

func ask[Reply, Request any](ctx context.Context, s *session, kind link.Kind, request Request) (reply Reply, err error) {
	for range tries {
		reply, _, err = link.Ask[Reply](ctx, s.requests, s.subjects.Ask(s.token), s.stamp(kind, 0), request)
		if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, link.ErrCorrupt) {
			break
		}
	}
	return reply, err
}

// resolve returns what the master makes for a request, however long that takes. The cache may be nil.
func resolve[Request any](ctx context.Context, s *session, kind link.Kind, request Request, c *cache) ([]byte, error) {
	for {
		switch answer, err := ask[link.Answer](ctx, s, kind, request); {
		case err != nil:
			return nil, err
		case answer.Later:
		case len(answer.Data) == answer.Ref.Size:
			return answer.Data, nil
		default:
			return s.load(ctx, answer.Ref, c)
		}
	}
}

// fetch stands in for an extension's Serve.
func (s *session) fetch(ctx context.Context, extension string, request []byte) ([]byte, error) {
	if len(request) > link.LargestRequest {
		return nil, fmt.Errorf("a request has %d bytes, and a wall takes up to %d", len(request), link.LargestRequest)
	}
	return resolve(ctx, s, link.FetchKind, link.Fetch{Extension: extension, Request: request}, s.cache)
}

func (s *session) gather(refs []wire.Ref) ([][]byte, error) {
	blobs := make([][]byte, len(refs))
	return blobs, parallel.For(s.ctx, len(refs), width, func(ctx context.Context, i int) (err error) {
		blobs[i], err = s.load(ctx, refs[i], s.cache)
		return err
	})
}

func (s *session) load(ctx context.Context, ref wire.Ref, c *cache) ([]byte, error) {
	if data := c.get(ref); data != nil {
		return data, nil
	}
	data, err := s.pull(ctx, ref)
	if err == nil {
		defer interrupt.Hold(ctx)()
		c.put(ref, data)
	}
	return data, err
}

func (s *session) pull(ctx context.Context, ref wire.Ref) ([]byte, error) {
	if ref.Size < 1 || ref.Size > wire.MaxBytes {
		return nil, fmt.Errorf("an asset of %d bytes is not from 1 to %d", ref.Size, wire.MaxBytes)
	}
	// Its memory is taken as its ranges arrive.
	ranges := make([][]byte, (ref.Size+link.RangeBytes-1)/link.RangeBytes)
	err := parallel.For(ctx, len(ranges), width, func(ctx context.Context, i int) (err error) {
		ranges[i], err = ask[[]byte](ctx, s, link.RangeKind, link.Range{Hash: ref.Hash, Offset: i * link.RangeBytes})
		return err
	})
	if err != nil {
		return nil, err
	}
	if data := bytes.Join(ranges, nil); wire.NewBlob(data).Ref == ref {
		return data, nil
	}
	return nil, fmt.Errorf("the asset %v arrived corrupt", ref.Hash)
}
