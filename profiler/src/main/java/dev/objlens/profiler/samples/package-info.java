/** What readers and reports share: samples whose stacks are numbers of sites, each site resolved once. */
@NullMarked
package dev.objlens.profiler.samples;

import org.jspecify.annotations.NullMarked;
