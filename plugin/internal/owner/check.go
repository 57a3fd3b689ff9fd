// Package owner knows whose trains and stations are, whom their owners trust, and who may
// do what. Registry.Check is the one place that decides.
package owner

import (
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/google/uuid"
)

// Deed says whose a cart, a train or a station is. The zero Deed is nobody's, and open to all.
type Deed struct {
	Owner  uuid.UUID
	Locked bool
}

// Actor is whoever wants something done.
type Actor struct {
	// ID is uuid.Nil for one who is not a player.
	ID       uuid.UUID
	Operator bool
}

// Console is the Actor of an operator who is not a player.
var Console = Actor{Operator: true}

// Action is something that a Deed can forbid.
type Action uint8

// What a lock forbids to strangers.
const (
	Open Action = iota
	Hurt
	Couple
	Uncouple
	Block
	// Trade is filling or emptying with a hopper.
	Trade
	Push
	// Undermine is breaking a train's track, Divert working its points or putting up a one-way
	// sign, and Detain holding or turning it at a station.
	Undermine
	Divert
	Detain
	// Stop covers starting too.
	Stop
	Turn
	Drive
	Route
	// Load is taking cargo at a station.
	Load
	// Rewrite is changing or breaking a station's sign.
	Rewrite
)

// What strangers may never do to a train that has an owner, locked or not.
const (
	// Lock covers unlocking too.
	Lock Action = Rewrite + 1 + iota
	Rename
	// Command is running a command on a train that is not at hand. It is refused for a train
	// without an owner too, or one player could take all of those.
	Command
)

var refusals = [...]func(owner lang.Text) lang.Text{
	Open: lang.MayNotOpen, Hurt: lang.MayNotHurt, Couple: lang.MayNotCouple, Uncouple: lang.MayNotUncouple,
	Block: lang.MayNotBlock, Stop: lang.MayNotStop, Turn: lang.MayNotTurn, Drive: lang.MayNotDrive,
	Route: lang.MayNotRoute, Load: lang.MayNotLoad, Rewrite: lang.MayNotRewrite, Lock: lang.MayNotLock,
	Rename: lang.MayNotRename, Command: lang.MayNotCommand, Trade: lang.MayNotTrade, Push: lang.MayNotPush,
	Undermine: lang.MayNotUndermine, Divert: lang.MayNotDivert, Detain: lang.MayNotDetain,
}

// Allows reports whether who may do act to what d covers. It allocates nothing.
func (r *Registry) Allows(who Actor, d Deed, act Action) bool {
	open := !d.Locked || !r.Enforced()
	switch {
	case who.Operator:
		return true
	case d.Owner == uuid.Nil:
		return act != Command && open
	case act < Lock && open:
		return true
	}
	return r.Trusts(d.Owner, who.ID)
}

// Check is Allows with the reason for a refusal, which lang.Explain puts into words.
func (r *Registry) Check(who Actor, d Deed, act Action) error {
	switch {
	case r.Allows(who, d, act):
		return nil
	case d.Owner == uuid.Nil && act == Command:
		return lang.NotAtHand.Err()
	case d.Owner == uuid.Nil:
		return lang.LockedByServer.Err()
	}
	return refusals[act](r.Called(d.Owner)).Err()
}

// Station returns the Deed of a station whose sign was written by writer, if that is known.
func Station(writer uuid.UUID) Deed { return Deed{Owner: writer, Locked: writer != uuid.Nil} }
