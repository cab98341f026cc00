/** JMH benchmarks of the Java APIs. {@code benchmarks/run java-api} gives them their files and times, and runs them. */
@NullMarked
package dev.objlens.benchmarks;

import org.jspecify.annotations.NullMarked;
