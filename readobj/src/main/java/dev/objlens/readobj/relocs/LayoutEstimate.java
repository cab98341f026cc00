package dev.objlens.readobj.relocs;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfSection;
import dev.objlens.readobj.relocs.OverflowReport.Headroom;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** Headroom without relocations: it assumes that code refers to both ends of every section, and unwind data to code. */
final class LayoutEstimate {
    /** Code of the medium and large models reaches such a section with 64 bits. */
    private static final long SHF_X86_64_LARGE = 0x10000000;

    private LayoutEstimate() {}

    static List<Headroom> of(ElfFile file) {
        int machine = file.header().machine();
        List<ElfSection> sections = new ArrayList<>();
        for (ElfSection section : LinkedFile.loadedSections(file)) {
            if (isReferredTo(section) && !(machine == Elf.EM_X86_64 && section.has(SHF_X86_64_LARGE))) {
                sections.add(section);
            }
        }
        if (sections.isEmpty()) {
            throw new InputException(file.bytes().name(), "has neither relocations nor section headers to go by");
        }
        if (machine == Elf.EM_RISCV && file.addressSize() == Integer.BYTES) {
            throw new InputException(
                    file.bytes().name(), "has nothing to estimate: 32-bit RISC-V reaches every address");
        }
        Rule fromCode = rule(machine, "R_X86_64_PC32", "R_AARCH64_ADR_PREL_PG_HI21", "R_RISCV_PCREL_HI20");
        Rule fromData = rule(machine, "R_X86_64_PC32", "R_AARCH64_PREL32", "R_RISCV_32_PCREL");
        boolean hasAbsoluteCode = machine == Elf.EM_X86_64 && file.header().type() == Elf.ET_EXEC;
        List<ElfSection> everything = outermost(sections, _ -> true);
        List<ElfSection> code = outermost(sections, section -> section.has(Elf.SHF_EXECINSTR));
        List<ElfSection> data = outermost(sections, section -> section.name().startsWith(".data"));
        List<Headroom> estimates = new ArrayList<>();
        for (ElfSection source : sections) {
            // One line for each source is enough: its furthest target.
            if (source.has(Elf.SHF_EXECINSTR)) {
                addTightest(fromCode, source, everything, estimates);
                if (hasAbsoluteCode && source.name().equals(".text") && source.address() == (int) source.address()) {
                    addTightest(Objects.requireNonNull(Rules.named("R_X86_64_32S")), source, everything, estimates);
                }
            } else if (source.name().startsWith(".eh_frame")) {
                addTightest(fromData, source, code, estimates);
            } else if (source.name().equals(".gcc_except_table")) {
                addTightest(fromData, source, data, estimates);
            }
        }
        return estimates;
    }

    /** Returns the one that starts first and the one that ends last. A kernel's addresses lie just below 0. */
    private static List<ElfSection> outermost(List<ElfSection> sections, Predicate<ElfSection> wanted) {
        ElfSection first = null;
        ElfSection last = null;
        for (ElfSection section : sections) {
            if (wanted.test(section)) {
                first = first == null || section.address() < first.address() ? section : first;
                last = last == null || section.address() + section.size() > last.address() + last.size()
                        ? section
                        : last;
            }
        }
        return first == null || last == null ? List.of() : List.of(first, last);
    }

    /** The loader's own tables and the notes are not. */
    private static boolean isReferredTo(ElfSection section) {
        return (section.type() == Elf.SHT_PROGBITS && !section.name().equals(".interp"))
                || section.type() == Elf.SHT_NOBITS
                || section.name().startsWith(".eh_frame");
    }

    private static void addTightest(Rule rule, ElfSection source, List<ElfSection> targets, List<Headroom> estimates) {
        Headroom tightest = null;
        for (ElfSection target : targets) {
            long forwards = rule.value(target.address() + target.size(), source.address());
            long backwards = rule.value(target.address(), source.address() + source.size());
            long value = rule.headroom(forwards) <= rule.headroom(backwards) ? forwards : backwards;
            if (tightest == null || rule.headroom(value) < tightest.bytes()) {
                tightest = new Headroom(
                        rule.name(), source.name(), target.name(), 0, rule.range(), value, rule.headroom(value), true);
            }
        }
        if (tightest != null) {
            estimates.add(tightest);
        }
    }

    private static Rule rule(int machine, String x86, String arm, String riscv) {
        return Objects.requireNonNull(
                Rules.named(machine == Elf.EM_X86_64 ? x86 : machine == Elf.EM_AARCH64 ? arm : riscv));
    }
}
