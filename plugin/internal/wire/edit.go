package wire

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// Edit is what a player is about to do to a block. A handler would be told of it, but the
// players' handlers are the host's.
type Edit struct {
	Kind EditKind
	Pos  cube.Pos
	// Face and Held are set for Use.
	Face cube.Face
	Held item.Stack
}

// EditKind is a kind of Edit.
type EditKind uint8

const (
	// Break is breaking the block.
	Break EditKind = iota
	// Use is a click on the block, which may place another beside it.
	Use
	// Write is changing the text of a sign.
	Write
)

// Sequel is called once the session has dealt with an Edit, whatever came of it.
type Sequel func(tx *world.Tx, p *player.Player)

// editor is the reader's state of edits.
type editor struct {
	// mining is the block that the player last began to break, until they finish.
	mining  *cube.Pos
	sequels []Sequel
}

// vet reports whether the session should get pk. It takes the breaks that are refused out of an input.
func (c *Client) vet(pk packet.Packet) bool {
	switch pk := pk.(type) {
	case *packet.BlockActorData:
		return pk.NBTData["id"] != "Sign" || c.allows(Edit{Kind: Write, Pos: *blockAt(pk.Position)}, 0)
	case *packet.PlayerAction:
		pk.ActionType = c.vetAction(pk.ActionType, pk.BlockPosition)
	case *packet.InventoryTransaction:
		use, ok := pk.TransactionData.(*protocol.UseItemTransactionData)
		return !ok || c.vetUse(use)
	case *packet.PlayerAuthInput:
		if use, ok := pk.ItemInteractionData.Value(); ok && pk.InputData.Load(packet.InputFlagPerformItemInteraction) && !c.vetUse(&use) {
			pk.InputData.Unset(packet.InputFlagPerformItemInteraction)
		}
		if actions, ok := pk.BlockActions.Value(); ok && pk.InputData.Load(packet.InputFlagPerformBlockActions) {
			for i, a := range actions {
				actions[i].Action = c.vetAction(a.Action, a.BlockPos)
			}
		}
	}
	return true
}

// vetAction returns the action that the session should see in the place of the one given.
func (c *Client) vetAction(action int32, pos protocol.BlockPos) int32 {
	switch action {
	case protocol.PlayerActionStartBreak, protocol.PlayerActionContinueDestroyBlock:
		c.mining = blockAt(pos)
	case protocol.PlayerActionPredictDestroyBlock, protocol.PlayerActionStopBreak:
		// The session breaks the block that was begun on, whichever this action names.
		mined := c.mining
		c.mining = nil
		if mined != nil && !c.allows(Edit{Kind: Break, Pos: *mined}, 0) {
			return protocol.PlayerActionAbortBreak
		}
	}
	return action
}

func (c *Client) vetUse(use *protocol.UseItemTransactionData) bool {
	e := Edit{Pos: *blockAt(use.BlockPosition)}
	switch use.ActionType {
	case protocol.UseItemActionBreakBlock:
		e.Kind = Break
	case protocol.UseItemActionClickBlock:
		e.Kind, e.Face = Use, cube.Face(use.BlockFace)
	default:
		return true
	}
	return c.allows(e, int(use.HotBarSlot))
}

// allows asks the hub about e, made with the item in a slot.
func (c *Client) allows(e Edit, slot int) bool {
	if c.hub.Editing == nil {
		return true
	}
	allowed := true
	c.call(func(tx *world.Tx, p *player.Player) {
		if e.Kind == Use {
			e.Held, _ = p.Inventory().Item(slot)
			// The session would refuse a click beyond reach too, where the land may not be loaded.
			allowed = reachesPoint(p, e.Pos.Vec3Centre()) && (c.hub.BlockClicked == nil || !c.hub.BlockClicked(p, e.Pos))
		}
		if allowed {
			var sequel Sequel
			sequel, allowed = c.hub.Editing(tx, p, e)
			if sequel != nil {
				c.sequels = append(c.sequels, sequel)
			}
		}
		if !allowed {
			c.takeBack(tx, e)
		}
	})
	return allowed
}

// takeBack undoes e on the client, which has made it without waiting for an answer.
func (c *Client) takeBack(tx *world.Tx, e Edit) {
	cells := []cube.Pos{e.Pos}
	if e.Kind == Use && !e.Held.Empty() {
		cells = append(cells, e.Pos.Side(e.Face))
		c.outOfStep.Store(true)
	}
	for _, pos := range cells {
		if b, loaded := tx.BlockLoaded(pos); loaded {
			c.session.ViewBlockUpdate(pos, b, 0)
		}
	}
}

// finishEdits runs the sequels of the packet handled last.
func (c *Client) finishEdits() {
	for _, sequel := range c.sequels {
		c.call(sequel)
	}
	c.sequels = nil
}
