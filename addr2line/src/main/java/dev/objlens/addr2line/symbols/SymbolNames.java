package dev.objlens.addr2line.symbols;

import dev.objlens.addr2line.names.Name;
import dev.objlens.addr2line.table.Function;
import dev.objlens.common.demangle.Demangler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Symbols by name, and how well a symbol's name fits a function. */
final class SymbolNames {
    private final SymbolTable table;
    private final Map<Name, List<Integer>> mangled;
    private @Nullable Map<Name, List<Integer>> demangled;

    SymbolNames(SymbolTable table) {
        this.table = table;
        this.mangled = group(null);
    }

    List<Integer> find(String text) {
        Name name = Name.of(text);
        List<Integer> found = mangled.get(name);
        if (found == null && (text.contains("::") || text.contains("("))) {
            if (demangled == null) {
                demangled = group(new Demangler(Demangler.Spelling.GNU));
            }
            found = demangled.get(name);
        }
        return found == null
                ? List.of()
                : found.stream().sorted((a, b) -> table.rank(b) - table.rank(a)).toList();
    }

    /** Returns 0 if a symbol is not named after a function, and more the surer it is. */
    static int likeness(Name symbol, Function function) {
        Name name = function.name();
        if (name == null) {
            return 0;
        }
        if (function.hasLinkageName() && isCloneOf(symbol.toString(), name.toString())) {
            return 3;
        }
        Name shortName = function.shortName();
        if (shortName == null) {
            return 0;
        }
        // Debug data and the demangler spell template arguments differently.
        String plain = withoutTemplateArguments(shortName.toString());
        String text = symbol.demangled().toString();
        return hasWord(text, name.toString()) ? 2 : hasWord(text, plain) ? 1 : 0;
    }

    static boolean isCloneOf(String symbol, String name) {
        return symbol.startsWith(name)
                && (symbol.length() == name.length() || ".@".indexOf(symbol.charAt(name.length())) >= 0);
    }

    private static String withoutTemplateArguments(String name) {
        int arguments = name.indexOf('<');
        return arguments <= 0 || name.startsWith("operator") ? name : name.substring(0, arguments);
    }

    private static boolean hasWord(String text, String word) {
        for (int at = text.indexOf(word); at >= 0 && at < text.length(); at = text.indexOf(word, at + 1)) {
            if (!isWordPart(text, at - 1) && !isWordPart(text, at + word.length())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isWordPart(String text, int at) {
        return at >= 0 && at < text.length() && Character.isJavaIdentifierPart(text.charAt(at));
    }

    private Map<Name, List<Integer>> group(@Nullable Demangler demangler) {
        Map<Name, List<Integer>> groups = HashMap.newHashMap(table.count());
        for (int symbol = 0; symbol < table.count(); symbol++) {
            Name name =
                    demangler == null ? table.name(symbol) : table.name(symbol).demangled(demangler);
            List<Integer> group = groups.computeIfAbsent(name, _ -> new ArrayList<>(1));
            if (group.isEmpty() || table.address(group.getLast()) != table.address(symbol)) {
                group.add(symbol);
            }
        }
        return groups;
    }
}
