package engine

import (
	"context"
	"iter"
	"runtime"

	"foldstep/engine/source"
)

// InParallel does the work for several functions at once, and yields the
// results in their order. Only a few finished results are held at a time.
func InParallel[T any](ctx context.Context, functions []source.Function, work func(context.Context, source.Function) (T, error)) iter.Seq2[T, error] {
	type result struct {
		value T
		err   error
	}
	contained := func(ctx context.Context, f source.Function) (_ T, err error) {
		defer Contain(f.Name, &err)
		return work(ctx, f)
	}
	const slack = 5 // so that the cores have work while one long function holds up the queue
	return func(yield func(T, error) bool) {
		if len(functions) == 1 { // waking another thread would take longer than a small function does
			yield(contained(ctx, functions[0]))
			return
		}
		ctx, cancel := context.WithCancel(ctx)
		var pending []chan result
		defer func() {
			cancel()
			for _, done := range pending {
				<-done
			}
		}()
		for next := 0; next < len(functions) || len(pending) > 0; {
			for ; next < len(functions) && len(pending) < runtime.GOMAXPROCS(0)+slack; next++ {
				done := make(chan result, 1)
				pending = append(pending, done)
				go func(f source.Function) {
					value, err := contained(ctx, f)
					done <- result{value, err}
				}(functions[next])
			}
			oldest := <-pending[0]
			pending = pending[1:]
			if !yield(oldest.value, oldest.err) {
				return
			}
		}
	}
}
