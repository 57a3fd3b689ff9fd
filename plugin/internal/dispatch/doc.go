// Package dispatch finds routes for trains and decides who goes first, so that single
// track needs no signals. It knows no world and no entities, and the same calls give the
// same result every run.
//
// It plans in space and time, but runs by order. A train's plan is a list of steps from
// one stand to the next, and each step claims the track that it needs for an estimated
// time. A step is granted once every earlier claim on that track has been given up, so a
// late train delays others but cannot jam them. Every plan ends where the train can be
// parked for ever, if possible in a refuge: a place that other trains can get past.
//
// A train whose way is barred by parked trains follows them, has them moved aside, or
// has a joint search made for all of them. Backing out comes last.
//
// Nothing here is saved. All of it is rebuilt from where the trains stand.
package dispatch
