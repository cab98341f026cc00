/** JMH benchmarks of the Java APIs; {@code benchmarks/jmh} runs them. */
@NullMarked
package dev.objlens.benchmarks;

import org.jspecify.annotations.NullMarked;
