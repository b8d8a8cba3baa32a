package tui

import (
	"fmt"
	"strings"
	"time"

	"foldstep/engine/debugger"
	"foldstep/themes"
)

// status is the bottom row: the command line, slow work, a message, or the keys of most use now.
func (m *model) status() line {
	if m.prompt.open {
		return m.prompt.draw(m.width)
	}
	if busy := m.debugger.Busy(); busy != "" && (m.waited > 0 || m.debugger.Opening()) {
		const spinner = `|/-\`
		elapsed := fmt.Sprintf("%.1f s  ", (tickInterval * time.Duration(m.waited)).Seconds())
		return concat(styled(themes.Focus, " "+string(spinner[m.waited%len(spinner)])+" "), styled(themes.Text, busy+"…")).
			beside(concat(styled(themes.Quiet, elapsed), tip(debugger.Tip{Keys: "esc", Does: "cancel"})), m.width)
	}
	if message := m.message(); len(message) > 0 {
		last := message[len(message)-1]
		if last.width()+2+lastTips.width() <= m.width {
			return last.beside(lastTips, m.width)
		}
		return last
	}
	always, tips := concat(tip(debugger.Tip{Keys: ":", Does: "command"}), lastTips), blank(1)
	for _, t := range m.debugger.Tips() {
		if longer := concat(tips, tip(t)); longer.width()+always.width() <= m.width {
			tips = longer
		}
	}
	return concat(tips, always)
}

var lastTips = concat(tip(debugger.Tip{Keys: "?", Does: "help"}), styled(themes.Key, "q"), styled(themes.Quiet, " quit"))

func tip(t debugger.Tip) line {
	return concat(styled(themes.Key, t.Keys), styled(themes.Quiet, " "+t.Does+"  "))
}

// aboveStatus gives the rows that go with the status bar: completions, or the start of a long message.
func (m *model) aboveStatus() []line {
	if m.prompt.open {
		return m.prompt.help(m.width)
	}
	message := m.message()
	return message[:max(0, len(message)-1)]
}

func (m *model) message() []line {
	message, role := m.debugger.Message(), themes.Hint
	if message.Text == "" {
		return nil
	}
	if message.Failed {
		role = themes.Unsure
	}
	const most = 3
	return styled(role, message.Text).wrapWithin(blank(1), m.width, most)
}

// timeline draws a replay's progress, and says where on the row its track is.
func (m *model) timeline() (line, box) {
	p, replaying := m.debugger.Player()
	if !replaying {
		return nil, box{}
	}
	state := "paused "
	switch {
	case p.TakenOver:
		state = "yours  "
	case p.Playing:
		state = "playing"
	case p.Played == len(p.Moves):
		state = "ended  "
	}
	last := p.Moves[p.Played-1]
	left := concat(styled(themes.Focus, " "+state), styled(themes.Quiet, fmt.Sprintf(" %-4s", fmt.Sprintf("%g×", p.Speed))), blank(1))
	progress := fmt.Sprintf(" %*d/%d  %s/%s  ", len(fmt.Sprint(len(p.Moves))), p.Played, len(p.Moves), debugger.Clock(last.At), debugger.Clock(p.Moves[len(p.Moves)-1].At))
	right := concat(styled(themes.Quiet, progress), lastMove(last.Command).fit(m.width/4))
	track := box{x: left.width(), width: max(1, m.width-left.width()-right.width()), height: 1}
	done := (track.width - 1) * (p.Played - 1) / max(1, len(p.Moves)-1)
	return concat(left, styled(themes.Focus, strings.Repeat("━", done)+"●"), rule(themes.Border, track.width-done-1), right), track
}

// lastMove shows a move with its key, which is how a replay teaches the keys.
func lastMove(command string) line {
	if key := debugger.KeyFor(command); key != "" {
		return concat(styled(themes.Mark, " "+key+" "), styled(themes.Text, " "+command))
	}
	if strings.HasPrefix(command, "say") {
		return nil
	}
	return styled(themes.Text, ":"+command)
}
