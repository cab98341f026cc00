package dev.objlens.dist;

import static java.util.stream.Collectors.joining;

import dev.objlens.dist.HelpPage.Item;
import java.util.List;

/** Writes the scripts with which bash and zsh complete commands, options and their values. */
final class Completions {
    private Completions() {}

    /** Keeps to bash 3.2, which macOS has. An empty reply has bash complete file names. */
    static String bash(List<HelpPage> commands) {
        StringBuilder cases = new StringBuilder();
        for (HelpPage command : commands) {
            String flags = command.options().stream()
                    .flatMap(option -> option.flags().stream())
                    .collect(joining(" "));
            cases.append("%s)\n    options=%s\n".formatted(command.name(), quote(flags)));
            if (!command.subcommands().isEmpty()) {
                cases.append("    [ \"$COMP_CWORD\" = 2 ] && words=%s\n"
                        .formatted(quote(String.join(" ", command.subcommands()))));
            }
            for (Item option : command.options()) {
                if (!option.choices().isEmpty()) {
                    cases.append("    case $previous in %s) words=%s ;; esac\n"
                            .formatted(String.join(" | ", option.flags()), quote(String.join(" ", option.choices()))));
                }
            }
            cases.append("    ;;\n");
        }
        return """
                # Completion of objlens for bash, generated from its --help.
                _objlens() {
                    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} options= words=
                    # bash splits --option=value into three words.
                    if [ "$word" = = ]; then word=; elif [ "$previous" = = ]; then previous=${COMP_WORDS[COMP_CWORD-2]}; fi
                    if [ "$COMP_CWORD" = 1 ]; then
                        options='--help --version' words='%s'
                    else
                        case ${COMP_WORDS[1]} in
                %s        esac
                    fi
                    case $word in -*) words=$options ;; esac
                    COMPREPLY=($(compgen -W "$words" -- "$word"))
                }
                complete -o bashdefault -o default -F _objlens objlens
                """.formatted(
                        commands.stream().map(HelpPage::name).collect(joining(" ")),
                        cases.toString().indent(8));
    }

    static String zsh(List<HelpPage> commands) {
        StringBuilder summaries = new StringBuilder();
        StringBuilder cases = new StringBuilder();
        for (HelpPage command : commands) {
            summaries.append(quote(command.name() + ":" + command.summary()).indent(8));
            cases.append(command.name()).append(")\n    _arguments -s -S \\\n");
            for (Item option : command.options()) {
                for (String flag : option.flags()) {
                    cases.append((quote(zshOption(flag, option)) + " \\").indent(8));
                }
            }
            if (!command.subcommands().isEmpty()) {
                cases.append("        '1:subcommand:(%s)' \\\n".formatted(String.join(" ", command.subcommands())));
            }
            cases.append("        '*:file:_files'\n    ;;\n");
        }
        return """
                #compdef objlens
                # Completion of objlens for zsh, generated from its --help.
                if (( CURRENT == 2 )); then
                    local -a summaries=(
                %s    )
                    if [[ $PREFIX = -* ]]; then compadd -- --help --version; else _describe command summaries; fi
                    return
                fi
                shift words
                (( CURRENT-- ))
                case $words[1] in
                %sesac
                """.formatted(summaries, cases);
    }

    private static String zshOption(String flag, Item option) {
        String meaning = "[" + option.meaning().replaceAll("[\\[\\]:\\\\]", "\\\\$0") + "]";
        if (option.value().isEmpty()) {
            return "*" + flag + meaning;
        }
        String joined = flag.startsWith("--") ? "=" : "+";
        return "*" + flag + joined + meaning + ":" + option.value().replace(":", "\\:") + ":" + zshAction(option);
    }

    private static String zshAction(Item option) {
        if (!option.choices().isEmpty()) {
            return "(" + String.join(" ", option.choices()) + ")";
        }
        if (option.value().contains("DIR")) {
            return "_files -/";
        }
        return option.value().matches(".*(FILE|PATH).*") ? "_files" : " ";
    }

    private static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
