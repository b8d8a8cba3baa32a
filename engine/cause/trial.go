package cause

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"foldstep/engine/source"
)

// A trial is one experiment.
type trial struct {
	changes set
	start   *start
	variant source.Variant
	*outcome
	err error // why there is no outcome
}

// try makes one experiment, unless it has been made.
func (l *lab) try(ctx context.Context, changes set) *trial {
	if made := l.tryAll(ctx, []set{changes}); len(made) > 0 {
		return made[0]
	}
	return &trial{changes: changes, start: l.starts[changes.entry()], err: cmp.Or(ctx.Err(), errNoExperiment)}
}

var errNoExperiment = errors.New("the changes cannot be made together")

// tryAll makes experiments in parallel. It leaves out the sets whose changes do not fit together. Once ctx ends, it gives nothing.
func (l *lab) tryAll(ctx context.Context, sets []set) (trials []*trial) {
	var fresh []*trial
	for _, changes := range sets {
		if len(changes) == 0 || !changes.fits() {
			continue
		}
		id := changes.id()
		if l.trials[id] == nil {
			l.trials[id] = &trial{changes: changes, start: l.starts[changes.entry()]}
			fresh = append(fresh, l.trials[id])
		}
		trials = append(trials, l.trials[id])
	}
	ready := inParallel(ctx, fresh, func(t *trial) *trial {
		t.variant, t.err = l.variantOf(ctx, t.changes)
		return t
	})
	ready = slices.DeleteFunc(ready, func(t *trial) bool { return t.err != nil })
	inParallel(ctx, l.batches(ready), func(batch []*trial) bool {
		l.observeBatch(ctx, batch)
		l.progress(int(l.done.Add(int64(len(batch)))))
		return true
	})
	if ctx.Err() != nil {
		for _, t := range fresh {
			t.err = ctx.Err()
		}
		return nil
	}
	return trials
}

// batches groups the trials that one run of clang can compile, and shares each group out among the cores.
func (l *lab) batches(trials []*trial) (batches [][]*trial) {
	const most = 32 // so that the count of experiments moves, and one that fails costs little
	var commands []string
	groups := map[string][]*trial{}
	for _, t := range trials {
		if !l.compilesTogether(t.variant) {
			batches = append(batches, []*trial{t})
			continue
		}
		rest := t.variant
		rest.Module, rest.Features = nil, nil
		command := string(t.variant.Module.Entry) + rest.String()
		if groups[command] == nil {
			commands = append(commands, command)
		}
		groups[command] = append(groups[command], t)
	}
	shares := max(1, runtime.GOMAXPROCS(0)/max(1, len(commands)))
	for _, command := range commands {
		group := groups[command]
		size := min(most, (len(group)+shares-1)/shares)
		batches = slices.AppendSeq(batches, slices.Chunk(group, size))
	}
	return batches
}

func (l *lab) compilesTogether(v source.Variant) bool {
	return l.command.Clang && !l.goal.OfLoop() && v.Module != nil && len(v.SkipCombines) == 0
}

// patience is how long a function that is cut out of its file may take.
const patience = 30 * time.Second

// timeLimit is short for a threshold, since one that is far from its usual value can make LLVM loop.
func (t *trial) timeLimit() time.Duration {
	const timesAsLong = 20
	if t.start.cut != nil && slices.ContainsFunc(t.changes, func(c *change) bool { return c.Obstacle == Option && c.scale != nil }) {
		return max(time.Second, timesAsLong*t.start.took)
	}
	return patience
}

// observeBatch gives each trial its outcome. If they fail together, it takes them one by one, which shows whose failure that is.
func (l *lab) observeBatch(ctx context.Context, batch []*trial) {
	if len(batch) > 1 && l.observeTogether(ctx, batch) {
		return
	}
	for _, t := range batch {
		t.outcome, t.err = l.observeAlone(ctx, t)
	}
}

func (l *lab) observeTogether(ctx context.Context, batch []*trial) (ok bool) {
	variants := make([]source.Variant, len(batch))
	for i, t := range batch {
		variants[i] = t.variant
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	codes, err := l.source.AssembleTogether(limited, l.function, variants, l.goal.At.Line > 0)
	for i, code := range codes {
		batch[i].outcome = l.goal.judge(code)
	}
	return err == nil
}

func (l *lab) observeAlone(ctx context.Context, t *trial) (*outcome, error) {
	if t.variant.Module == nil {
		return l.observe(ctx, t.variant)
	}
	limited, cancel := context.WithTimeout(ctx, t.timeLimit())
	defer cancel()
	return l.observe(limited, t.variant)
}

// made lists the trials in a fixed order.
func (l *lab) made() (trials []*trial) {
	for _, id := range slices.Sorted(maps.Keys(l.trials)) {
		trials = append(trials, l.trials[id])
	}
	return trials
}

// inParallel keeps the order of its input. Once ctx ends, it gives nothing.
func inParallel[In, Out any](ctx context.Context, inputs []In, work func(In) Out) []Out {
	outputs := make([]Out, len(inputs))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i, input := range inputs {
		slots <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		running.Go(func() {
			outputs[i] = work(input)
			<-slots
		})
	}
	running.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return outputs
}
