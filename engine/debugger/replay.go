package debugger

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Player is the state of a session that is being replayed.
type Player struct {
	Moves     []Move
	Played    int // how many of them
	Playing   bool
	Speed     float64
	TakenOver bool // the user has made moves of their own since
}

// newPlayer plays from the first move, which the caller makes.
func newPlayer(moves []Move, speed float64) *Player {
	return &Player{Moves: moves, Played: 1, Playing: len(moves) > 1, Speed: cmp.Or(speed, 1)}
}

// Player gives the replay's state, if this is one.
func (d *Debugger) Player() (Player, bool) {
	if d.player == nil {
		return Player{}, false
	}
	return *d.player, true
}

// Due says how long after the last move the next one is to be played, if one is.
// A long pause is cut short, unless there is something new to read.
func (d *Debugger) Due() (time.Duration, bool) {
	const longestPause, longestReading = 4 * time.Second, 12 * time.Second
	p := d.player
	if p == nil || !p.Playing || p.Played == len(p.Moves) || d.work.awaited != nil {
		return 0, false
	}
	longest := longestPause
	if d.caption != "" {
		longest = longestReading
	}
	pause := max(0, min(p.Moves[p.Played].At-p.Moves[p.Played-1].At, longest))
	return time.Duration(float64(pause) / p.Speed), true
}

// PlayNext plays the move that is due.
func (d *Debugger) PlayNext() { d.seekMove(d.player.Played + 1) }

// seekMove brings the debugger to where it stood after the first n moves.
func (d *Debugger) seekMove(n int) {
	p := d.player
	n = clamp(n-1, len(p.Moves)) + 1
	if n < p.Played || p.TakenOver {
		d.work.abandon()
		d.rewind()
		p.Played, p.TakenOver = 0, false
	}
	for _, move := range p.Moves[p.Played:n] {
		d.work.waiting = append(d.work.waiting, move.Command)
	}
	p.Played = n
	p.Playing = p.Playing && n < len(p.Moves)
	d.runWaiting()
}

// takeOver pauses a replay, since the user has made a move of their own.
func (d *Debugger) takeOver() {
	if d.player != nil {
		d.player.Playing, d.player.TakenOver = false, true
		d.caption = ""
	}
}

func playOrPause(d *Debugger, _ call) error {
	p := d.player
	p.Playing = !p.Playing
	if p.Playing {
		d.seekMove(p.Played % len(p.Moves))
	}
	return nil
}

func nextMove(d *Debugger, c call) error {
	d.player.Playing = false
	d.seekMove(d.player.Played + c.direction)
	return nil
}

func seekToMove(d *Debugger, c call) error {
	n, err := c.number(0)
	if err != nil || n == 0 {
		return c.usage()
	}
	d.seekMove(n)
	return nil
}

// The speeds at which a session can be played.
const (
	Slowest = 0.125
	Fastest = 64
)

func setSpeed(d *Debugger, c call) (err error) {
	speed := d.player.Speed * 2
	if c.direction == backwards {
		speed = d.player.Speed / 2
	}
	if c.argument != "" {
		speed, err = strconv.ParseFloat(strings.TrimSuffix(c.argument, "x"), 64)
		if err != nil || !(speed > 0) {
			return c.usage()
		}
	}
	d.player.Speed = max(Slowest, min(speed, Fastest))
	return nil
}

// Clock writes a time within a session as minutes and seconds.
func Clock(t time.Duration) string {
	return fmt.Sprintf("%d:%02d", int(t.Minutes()), int(t.Seconds())%60)
}

// replaying reports whether the moves come from a recording, and not from the user.
func (d *Debugger) replaying() bool { return d.player != nil && !d.player.TakenOver }
