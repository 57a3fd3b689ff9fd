package traincommand

import (
	"cmp"
	"strings"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/google/uuid"
)

func locomotiveOf(t *locomotive.Train) *vehicle.Cart { return (*vehicle.Cart)(t.Locomotive()) }

type rename struct {
	open
	Sub  cmd.SubCommand            `cmd:"name"`
	Text cmd.Optional[cmd.Varargs] `cmd:"id and name"`
}

func (c rename) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	id, name := cutID(c.Text.LoadOr(""))
	who := c.callerOf(src).Actor
	c.actOn(src, answerTo(src, o), tx, id, owner.Rename, func(tx *world.Tx, t *locomotive.Train, a answer) error {
		loco := locomotiveOf(t)
		if err := loco.RenameTrain(loco.Registry().In(tx), who, name); err != nil {
			return err
		}
		if name := loco.TrainName(); name != "" {
			a.print(lang.TrainRenamed(t.ID(), name))
		} else {
			a.print(lang.TrainUnnamed(t.ID()))
		}
		return nil
	})
}

type lock struct {
	open
	Sub cmd.SubCommand      `cmd:"lock"`
	ID  cmd.Optional[int64] `cmd:"id"`
}

func (c lock) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.act(src, answerTo(src, o), tx, c.ID, owner.Lock, setLocked(c.callerOf(src), true, lang.TrainLocked))
}

type unlock struct {
	open
	Sub cmd.SubCommand      `cmd:"unlock"`
	ID  cmd.Optional[int64] `cmd:"id"`
}

func (c unlock) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.act(src, answerTo(src, o), tx, c.ID, owner.Lock, setLocked(c.callerOf(src), false, lang.TrainUnlocked))
}

func setLocked(by caller, locked bool, done func(id int64) lang.Text) action {
	return func(_ *world.Tx, t *locomotive.Train, a answer) error {
		err := locomotiveOf(t).SetLocked(by.Actor, locked)
		if err == nil {
			a.print(done(t.ID()))
		}
		return err
	}
}

// trust and untrust take a name rather than a target, since the player may be offline.
type trust struct {
	open
	Sub  cmd.SubCommand            `cmd:"trust"`
	Name cmd.Optional[cmd.Varargs] `cmd:"player"`
}

func (c trust) Run(src cmd.Source, o *cmd.Output, _ *world.Tx) {
	a, by, name := answerTo(src, o), c.callerOf(src), c.Name.LoadOr("")
	if by.ID != uuid.Nil && strings.TrimSpace(string(name)) == "" {
		a.print(by.trustList())
		return
	}
	friend, err := by.find(name)
	if err == nil {
		err = by.owners.Trust(by.ID, friend)
	}
	if err == nil {
		a.print(lang.NowTrusted(by.owners.Called(friend)))
	}
	a.report(err)
}

type untrust struct {
	open
	Sub  cmd.SubCommand `cmd:"untrust"`
	Name cmd.Varargs    `cmd:"player"`
}

func (c untrust) Run(src cmd.Source, o *cmd.Output, _ *world.Tx) {
	a, by := answerTo(src, o), c.callerOf(src)
	friend, err := by.find(c.Name)
	if err == nil {
		by.owners.Untrust(by.ID, friend)
		a.print(lang.NotTrusted(by.owners.Called(friend)))
	}
	a.report(err)
}

// find returns the player whom c means to trust or not. One who has lost their name goes by their UUID.
func (c caller) find(name cmd.Varargs) (uuid.UUID, error) {
	if c.ID == uuid.Nil {
		return uuid.Nil, lang.OnlyPlayers.Err()
	}
	if id, err := uuid.Parse(string(name)); err == nil && c.owners.Trusts(c.ID, id) {
		return id, nil
	}
	return c.owners.Find(strings.TrimPrefix(string(name), "@"))
}

func (c caller) trustList() lang.Text {
	var names []string
	for _, id := range c.owners.Trusted(c.ID) {
		names = append(names, cmp.Or(c.owners.Name(id), id.String()))
	}
	if len(names) == 0 {
		return lang.TrustNobody
	}
	return lang.TrustList(strings.Join(names, ", "))
}
