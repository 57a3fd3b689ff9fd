package dispatch

import "math"

// outlook is what every tick asks of a train's plan. Steps lie all over memory, and on a large railway
// reading a few of them for each train costs more than all the planning.
type outlook struct {
	// current is cleared by whatever changes the plan.
	current bool
	// calling is set if the train is at its call, and grantable if it has a step that it may be granted.
	calling, grantable bool
	// then is what it does at the reading limit.
	then  Action
	limit float64
	// stepEnd is the reading at which the step that it is on ends, and endsAt the tick at which its plan does.
	stepEnd float64
	endsAt  int
}

// look brings the outlook of t, which must be placed, up to date.
func (t *Train) look() {
	if t.outlook.current {
		return
	}
	o := outlook{current: true, calling: t.plan[0].call, then: t.then(), limit: t.limit().reading, stepEnd: math.Inf(1), endsAt: t.last().arrive}
	o.grantable = t.granted < len(t.plan) && !t.limit().call && !t.plan[t.granted].turn
	if t.granted > 1 {
		o.stepEnd = t.plan[1].reading
	}
	t.outlook = o
}

// gotOn notes that t has come further in its plan, or expects other times.
func (t *Train) gotOn() { t.outlook.current = false }

// replanned notes a change to where the plan of t leads.
func (t *Train) replanned() { t.outlook.current, t.route = false, route{} }
