/**
 * Statistics of relocation overflows, from a linker's log or from a linked file, and the headroom that is left.
 *
 * {@snippet :
 * OverflowAnalysis analysis = new OverflowAnalysis(LinkMap.read(Path.of("app.map")), 3);
 * analysis.add(Path.of("link.log"));
 * for (OverflowReport.Group group : analysis.report().overflows()) {
 *     System.out.println(group.count() + " " + group.type() + " " + group.source() + " " + group.target());
 * }
 * }
 *
 * <p>An analysis is for one thread, and keeps no file open between calls. Maps and reports are immutable. All values
 * are in bytes.
 */
@NullMarked
package dev.objlens.readobj.relocs;

import org.jspecify.annotations.NullMarked;
