package bug

import (
	"context"

	"foldstep/engine/source"
)

// Release is an installed LLVM, and whether it has the bug.
type Release struct {
	Version  string
	Affected bool
	// OnOriginal is set if it was tried on the user's file, since it does not read the reproducer.
	OnOriginal bool
	Unknown    error // why it could not be told
}

func (m maker) tryReleases(ctx context.Context) error {
	r := m.report
	r.Releases = []Release{{Version: m.Version(), Affected: true}}
	for _, other := range m.Others() {
		m.Progress("Trying LLVM " + other.Version() + "…")
		r.Releases = append(r.Releases, r.tryOn(ctx, other))
	}
	return nil
}

func (r *Report) tryOn(ctx context.Context, llvm source.Installation) Release {
	release := Release{Version: llvm.Version()}
	release.Affected, release.Unknown = r.Claim.affects(ctx, llvm, r.Reproducer)
	if release.Unknown == nil || r.Original.Text == r.Reproducer.Text {
		return release
	}
	if affected, err := r.Claim.affects(ctx, llvm, r.Original); err == nil {
		return Release{Version: release.Version, Affected: affected, OnOriginal: true}
	}
	return release
}
