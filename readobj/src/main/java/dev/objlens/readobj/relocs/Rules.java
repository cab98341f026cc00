package dev.objlens.readobj.relocs;

import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.RelocationTypes;
import dev.objlens.readobj.relocs.OverflowReport.Range;
import dev.objlens.readobj.relocs.Rule.Base;
import dev.objlens.readobj.relocs.Rule.Field;
import dev.objlens.readobj.relocs.Rule.Route;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The relocation types that are recomputed. Left out are those that cannot overflow, those of thread-local storage,
 * which linkers rewrite freely, and AArch64's calls, for which they make thunks.
 */
final class Rules {
    private static final Range PAGES_32 = new Range(Integer.MIN_VALUE, (1L << 31) - 4096);
    private static final Map<String, Rule> BY_NAME = new HashMap<>();

    static {
        Rules x86 = new Rules(Elf.EM_X86_64, "R_X86_64_");
        x86.relative(Field.DATA32, Route.PLT, "PC32", "PLT32");
        x86.relative(Field.DATA32, Route.GOT, "GOTPCREL", "GOTPCRELX", "REX_GOTPCRELX");
        x86.relative(Field.DATA32, Route.DIRECT, "GOTPC32");
        x86.relative(Field.DATA16, Route.DIRECT, "PC16");
        x86.relative(Field.DATA8, Route.DIRECT, "PC8");
        x86.absolute("32", Field.DATA32, new Range(0, (1L << 32) - 1));
        x86.absolute("32S", Field.DATA32, Range.signed(32));
        x86.absolute("16", Field.DATA16, eitherSign(16));
        x86.absolute("8", Field.DATA8, eitherSign(8));

        Rules arm = new Rules(Elf.EM_AARCH64, "R_AARCH64_");
        arm.absolute("ABS32", Field.DATA32, eitherSign(32));
        arm.absolute("ABS16", Field.DATA16, eitherSign(16));
        arm.add("PREL32", Base.PLACE, Field.DATA32, eitherSign(32), Route.DIRECT);
        arm.add("PREL16", Base.PLACE, Field.DATA16, eitherSign(16), Route.DIRECT);
        arm.add("ADR_PREL_PG_HI21", Base.PAGE_OF_PLACE, Field.A64_ADRP, Range.signed(33), Route.DIRECT);
        arm.add("ADR_GOT_PAGE", Base.PAGE_OF_PLACE, Field.A64_ADRP, Range.signed(33), Route.GOT);
        arm.relative(Field.DATA32, Route.PLT, "PLT32");
        arm.relative(Field.A64_ADR, Route.DIRECT, "ADR_PREL_LO21");
        arm.relative(Field.A64_IMM19, Route.DIRECT, "LD_PREL_LO19");
        arm.relative(Field.A64_IMM19, Route.PLT, "CONDBR19");
        arm.relative(Field.A64_IMM14, Route.PLT, "TSTBR14");

        Rules riscv = new Rules(Elf.EM_RISCV, "R_RISCV_");
        riscv.absolute("HI20", Field.RISCV_LUI, PAGES_32);
        riscv.add("PCREL_HI20", Base.PLACE, Field.RISCV_AUIPC, PAGES_32, Route.DIRECT);
        riscv.add("CALL", Base.PLACE, Field.RISCV_AUIPC, PAGES_32, Route.PLT);
        riscv.add("CALL_PLT", Base.PLACE, Field.RISCV_AUIPC, PAGES_32, Route.PLT);
        riscv.add("GOT_HI20", Base.PLACE, Field.RISCV_AUIPC, PAGES_32, Route.GOT);
        riscv.relative(Field.DATA32, Route.DIRECT, "32_PCREL");
        riscv.relative(Field.DATA32, Route.PLT, "PLT32");
        riscv.relative(Field.RISCV_JAL, Route.PLT, "JAL");
        riscv.relative(Field.RISCV_BRANCH, Route.DIRECT, "BRANCH");
        riscv.relative(Field.RISCV_C_JUMP, Route.PLT, "RVC_JUMP");
        riscv.relative(Field.RISCV_C_BRANCH, Route.DIRECT, "RVC_BRANCH");
    }

    private final int machine;
    private final String prefix;
    private final RelocationTypes types;

    private Rules(int machine, String prefix) {
        this.machine = machine;
        this.prefix = prefix;
        this.types = RelocationTypes.of(machine);
    }

    static @Nullable Rule named(String type) {
        return BY_NAME.get(type);
    }

    /** Returns a machine's rules, each at the index of its type; an unsupported machine has none. */
    static @Nullable Rule[] byType(int machine, boolean gnuLd) {
        @Nullable Rule[] rules = new Rule[0];
        for (Rule rule : BY_NAME.values()) {
            if (rule.machine() == machine) {
                rules = Arrays.copyOf(rules, Math.max(rules.length, rule.type() + 1));
                rules[rule.type()] = gnuLd ? rule.inGnuLd() : rule;
            }
        }
        return rules;
    }

    private void relative(Field field, Route route, String... names) {
        for (String name : names) {
            add(name, Base.PLACE, field, Range.signed(field.bits), route);
        }
    }

    private void absolute(String name, Field field, Range range) {
        add(name, Base.ABSOLUTE, field, range, Route.DIRECT);
    }

    private void add(String shortName, Base base, Field field, Range range, Route route) {
        String name = prefix + shortName;
        BY_NAME.put(name, new Rule(machine, types.type(name), name, base, field, range, route));
    }

    private static Range eitherSign(int bits) {
        return new Range(-1L << (bits - 1), (1L << bits) - 1);
    }
}
