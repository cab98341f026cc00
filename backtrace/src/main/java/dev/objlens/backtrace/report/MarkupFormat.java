package dev.objlens.backtrace.report;

import dev.objlens.backtrace.markup.MarkupContext;
import dev.objlens.backtrace.markup.MarkupElement;
import dev.objlens.backtrace.model.AddressKind;
import dev.objlens.backtrace.model.CrashModule;
import dev.objlens.backtrace.report.ReportedFrame.Basis;
import java.util.List;

/**
 * LLVM's symbolizer markup: <code>{{{bt:1:0x55e2d4f1fc3d}}}</code> and <code>{{{pc:0x55e2d4f1fc3d}}}</code>.
 *
 * <p>By the specification a frame that states no type is a return address. The sanitizers state none although they have
 * moved the address already, so within their reports it is looked up as it is.
 */
final class MarkupFormat extends ReportFormat {
    private static final String SANITIZER = "Sanitizer: ";

    private final MarkupContext context = new MarkupContext((_, _, _) -> {});
    private boolean fromSanitizer;

    MarkupFormat() {
        super("markup", 8);
    }

    @Override
    List<String> keywords() {
        return List.of("{{{", SANITIZER, "runtime error: ");
    }

    @Override
    boolean read(LogLine line) {
        fromSanitizer |= line.contains(SANITIZER) || line.contains("runtime error: ");
        boolean found = false;
        boolean isSummary = line.contains("SUMMARY: ");
        for (MarkupElement element : MarkupElement.allIn(line.text)) {
            MarkupContext.CodeAddress code = context.read(element);
            if (code != null) {
                addFrame(line, element, code).repeats = isSummary;
                found = true;
            }
        }
        fromSanitizer &= !isSummary;
        return found;
    }

    private ReportedStack addFrame(LogLine line, MarkupElement element, MarkupContext.CodeAddress code) {
        AddressKind kind = code.isReturn() ? AddressKind.RETURN : AddressKind.EXACT;
        if (fromSanitizer && code.isReturn() && !code.hasType()) {
            kind = code.number() == 0 ? AddressKind.EXACT : AddressKind.INSIDE_CALL;
        }
        ReportedFrame frame = new ReportedFrame(line, element.start(), kind).at(code.address());
        MarkupContext.MarkupMapping mapping = context.mappingAt(kind.lookupAddress(code.address()));
        if (mapping != null) {
            var module = new CrashModule(
                    LogLine.decode(mapping.module().name()), mapping.module().buildId());
            frame.in(module, Basis.LINK_ADDRESS, mapping.linkAddress(code.address()));
        }
        if (code.number() == 0) {
            endPassage();
        }
        return add(frame.endingAt(element.end()));
    }
}
