package llvm

import (
	"context"

	"foldstep/engine/source"
)

// An emitted is the IR of the user's own compilation at one point, kept since every cut starts from it.
type emitted struct {
	mutex mutex
	text  string // empty until it is asked for
}

// emit gives a variant's IR, with places.
func (s *compiledFile) emit(ctx context.Context, v source.Variant, product Product) (string, error) {
	if v.Recompiles() {
		c, err := s.command.With(ctx, v)
		if err != nil {
			return "", err
		}
		return c.emit(ctx, product)
	}
	return s.emitted[product].from(ctx, s.command, product)
}

func (e *emitted) from(ctx context.Context, c *Command, product Product) (_ string, err error) {
	if err := e.mutex.lock(ctx); err != nil {
		return "", err
	}
	defer e.mutex.unlock()
	if e.text == "" {
		e.text, err = c.emit(ctx, product)
	}
	return e.text, err
}

func (c *Command) emit(ctx context.Context, product Product) (string, error) {
	output, err := c.Compile(ctx, Job{Emit: product, Places: TrackPlaces})
	if err != nil {
		return "", err
	}
	return output.Text, nil
}
