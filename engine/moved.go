package engine

import "foldstep/engine/dump"

// Align is dump.Align.
var Align = dump.Align
