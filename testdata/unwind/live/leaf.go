// Faults at the first instruction of a function that has no frame.
package main

//go:noinline
func leaf(p *int) int {
	return *p // at main.leaf
}

//go:noinline
func middle(p *int) int {
	return leaf(p) + 1 // at main.middle
}

func main() {
	println(middle(nil)) // at main.main
}
