// A program with nested inlining, a method and a closure. The runtime supplies thousands of other functions.
package main

type counter struct{ total int }

func (c *counter) add(n int) { c.total += square(n) }

func square(n int) int { return n * n }

//go:noinline
func sum(limit int, visit func(int)) int {
	var c counter
	for i := 0; i < limit; i++ {
		c.add(i)
		visit(i)
	}
	return c.total
}

func main() {
	println(sum(10, func(i int) { println(square(i)) }))
}
