package inside

import (
	"slices"

	"foldstep/engine/inside"
	"foldstep/engine/trace"
	"foldstep/loader/inside/objects"
	"foldstep/loader/inside/x86"
)

// The limits on what is followed. A call takes two stops, of about 10 µs each.
const (
	deepest         = 12
	callsInDecision = 6000
)

// A follower records the calls of one decision. It puts a breakpoint on each call in the functions
// that it has entered, makes the call in the process's stead, and has it return to a trap.
type follower struct {
	*session
	// forced is asked whether to invert a call's answer.
	forced func(*inside.Call) bool
	// filter drops the calls about other code, where a whole pass is followed.
	filter inside.Filter

	calls int
	sites map[uint64]armedSite   // by address
	armed map[*function][]uint64 // the addresses of a function's sites
	stack []*activation
}

type armedSite struct {
	x86.Site // with the process's addresses
	in       *function
	option   uint64 // the cl::opt that it reads
}

// An activation is a function that is running.
type activation struct {
	function *function
	call     *inside.Call // that takes the calls that it makes: its own, or its caller's if it is transparent
	use      x86.Use      // of its result
	limit    int          // the count of calls at which to stop following it
	depth    int
	// filtering is set until a call is known to be about wanted code. While muted, the last one was about other code.
	filtering, muted bool
	switches         []uint64 // the options that it has read
}

// follow runs the function at whose start the process stands, and gives its call.
func (f *follower) follow(entered *function) (*inside.Call, error) {
	f.sites, f.armed = map[uint64]armedSite{}, map[*function][]uint64{}
	defer f.disarmUnused()
	passed := f.objects.Arguments(entered.Callee, f.frame())
	call := &inside.Call{Function: entered.Name, Arguments: passed.Arguments}
	use := f.useAt(f.Word(f.RSP), x86.Unused)
	err := f.enter(&activation{function: entered, call: call, use: use, limit: callsInDecision, filtering: !f.filter.IsEmpty()})
	if err == nil {
		f.objects.Forget()
		f.answer(call, use, passed)
	}
	return call, err
}

// enter runs a function to its end, and records the calls that it makes.
func (f *follower) enter(a *activation) error {
	f.stack = append(f.stack, a)
	defer func() { f.stack = f.stack[:len(f.stack)-1] }()
	f.arm(a.function)
	return f.finish(func(address uint64) error {
		site, armed := f.sites[address]
		switch {
		case !armed || site.in != a.function:
			return f.pass(address)
		case f.calls >= a.limit:
			a.call.Cut, a.function = true, nil
			f.disarmUnused()
			return nil
		case site.Kind == x86.Load:
			f.readSwitch(a, site.option)
			return nil
		}
		return f.call(a, site)
	})
}

// pass goes past a breakpoint that is of no interest now. Making a call for the process saves it a stop.
func (f *follower) pass(address uint64) error {
	if site, armed := f.sites[address]; armed && site.Kind != x86.Load {
		f.transfer(site)
	}
	return nil
}

// transfer makes the call or jump that the process stands at.
func (f *follower) transfer(site armedSite) {
	f.RIP = site.Destination(f.Process)
	if site.Kind == x86.Call {
		f.Push(site.Next)
	}
}

func (f *follower) call(caller *activation, site armedSite) error {
	f.transfer(site)
	callee := f.library.functionAt(f.RIP - f.offset)
	if callee == nil || callee.role == inside.Noise {
		return nil
	}
	// A callee leaves a quarter of what remains, so that the caller's last calls are seen too.
	next := &activation{
		function: callee, call: caller.call, use: caller.use, limit: caller.limit - (caller.limit-f.calls)/4,
		depth: caller.depth + 1, filtering: caller.filtering, muted: caller.muted,
	}
	if site.Kind == x86.Call {
		next.use = f.useAt(site.Next, caller.use)
	}
	if callee.role == inside.Transparent {
		if next.depth > deepest {
			return f.finish(f.pass)
		}
		f.calls++
		err := f.enter(next)
		caller.muted = next.muted
		return err
	}
	passed := f.objects.Arguments(callee.Callee, f.frame())
	if caller.filtering && !f.admit(caller, next, inside.SubjectOf(passed.Arguments)) {
		return f.finish(f.pass)
	}
	f.calls++
	next.call = &inside.Call{Number: f.calls, Function: callee.Name, Arguments: passed.Arguments, Source: f.sourceOf(site)}
	caller.call.Calls = append(caller.call.Calls, next.call)
	var err error
	if callee.role == inside.Opaque || next.depth > deepest {
		err = f.finish(f.pass)
	} else {
		err = f.enter(next)
	}
	if err == nil {
		f.answer(next.call, next.use, passed)
	}
	return err
}

// admit decides whether a call is about the wanted code. One with no subject is about what the call before it was.
func (f *follower) admit(caller, callee *activation, subject inside.Value) bool {
	switch subject.Kind {
	case "":
	case inside.Register: // most often an operand of the instruction in hand
		caller.muted = caller.muted && !f.filter.Admits(subject)
	case inside.Block, inside.Loop:
		caller.muted = !f.filter.Admits(subject)
	default:
		caller.muted = !f.filter.Admits(subject)
		callee.filtering = false
	}
	callee.muted = false
	return !caller.muted
}

func (f *follower) sourceOf(site armedSite) (source trace.Origin) {
	source.File, source.Line = f.library.Line(site.Address - f.offset)
	return source
}

// answer reads the result of the call that has just returned, and inverts it if that is asked for.
func (f *follower) answer(call *inside.Call, use x86.Use, passed objects.Passed) {
	read := func() inside.Value {
		return f.objects.Answer(call.Function, objects.Returned{First: f.RAX, Second: f.RDX, Use: use, KnownBits: passed.KnownBits})
	}
	call.Answer = read()
	if call.Answer.Kind == inside.Truth && f.forced(call) {
		f.RAX = uint64(1 - call.Answer.Number)
		call.Answer, call.Forced = read(), true
	}
}

func (f *follower) readSwitch(a *activation, option uint64) {
	if a.muted || slices.Contains(a.switches, option) && len(a.call.Calls) > 0 && a.call.Calls[len(a.call.Calls)-1].Switch != nil {
		return
	}
	a.switches = append(a.switches, option)
	f.calls++
	a.call.Calls = append(a.call.Calls, &inside.Call{Number: f.calls, Switch: f.objects.Option(option)})
}

// arm puts breakpoints on a function's calls, and where it reads an option.
func (f *follower) arm(in *function) {
	if _, armed := f.armed[in]; armed {
		return
	}
	const jump = 0xe9
	redirected := byte(f.Word(in.Address+f.offset)) == jump
	var addresses []uint64
	for _, site := range in.sites() {
		if redirected && site.Address < in.Address+x86.JumpSize {
			continue
		}
		if armed, wanted := f.wantedSite(in, site); wanted {
			f.sites[armed.Address] = armed
			addresses = append(addresses, armed.Address)
		}
	}
	f.armed[in] = addresses
	f.Break(addresses...)
}

func (f *follower) wantedSite(in *function, site x86.Site) (armed armedSite, wanted bool) {
	armed = armedSite{Site: site, in: in}
	armed.Address += f.offset
	armed.Next += f.offset
	if site.Target == 0 {
		return armed, true
	}
	armed.Target += f.offset
	if site.Kind == x86.Load {
		armed.option = f.objects.OptionAt(armed.Target)
		return armed, armed.option != 0
	}
	callee := f.library.functionAt(site.Target)
	return armed, callee != nil && callee.role != inside.Noise
}

// disarmUnused takes the breakpoints out of the functions that are not being followed.
func (f *follower) disarmUnused() {
	for function, addresses := range f.armed {
		if slices.ContainsFunc(f.stack, func(a *activation) bool { return a.function == function }) {
			continue
		}
		f.Clear(addresses...)
		for _, address := range addresses {
			delete(f.sites, address)
		}
		delete(f.armed, function)
	}
}
