package dev.objlens.profiler;

import static dev.objlens.profiler.Profiles.profile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlamePageTest {
    /** Uses the page with the mouse and its search button, and writes down what it then shows. */
    private static final String VISITOR = """
            <script>
            const seen = ['at the root ' + (scrollY > 0)];
            const box = () => canvas.getBoundingClientRect();
            function act(type, share, level) {
                const place = {clientX: box().left + share * box().width, clientY: box().bottom - 16 * level - 8};
                canvas.dispatchEvent(new MouseEvent(type, place));
            }
            function look(share, level) {
                act('mousemove', share, level);
                const [red, green, blue] = c.getImageData(share * canvas.width, canvas.height - 16 * level - 15, 1, 1).data;
                seen.push(canvas.title.replace('\\n', ' ') + (red < green && red < blue ? ' aqua' : ''));
            }
            look(0.1, 2); look(0.6, 2); look(0.9, 2); look(0.9, 3);
            window.prompt = () => 'script|helper';
            document.getElementById('search').click();
            seen.push('matched ' + document.getElementById('matchval').textContent);
            document.getElementById('reset').click();
            act('mousemove', 0.9, 2); act('click', 0.9, 2); look(0.1, 2);
            seen.push(document.querySelector('h1').textContent, 'bold ' + document.querySelectorAll('b').length);
            document.documentElement.textContent = seen.join('|');
            </script>
            """;

    @TempDir
    Path folder;

    @Test
    void thePageShowsSearchesAndZoomsAndNamesStayText() throws IOException {
        String stacks = "main;</script><b>" + ";deeper".repeat(100)
                + " 5\nmain;<!--<script>'\\ 2\nmain;0x%x 3\n"
                        .formatted(Layout.of("pie").at("helper"));
        Path input = Files.writeString(folder.resolve("<b>.txt"), stacks);
        Path page = folder.resolve("page.html");
        profile("--maps", Layout.FOLDER.resolve("training.maps"), "--symfs", Layout.FOLDER, "-o", page, input)
                .succeeded();
        String html = Files.readString(page);
        assertThat(html).doesNotContain("<b>", "src=", "<link", "@import");
        Files.writeString(page, html.replace("</body>", VISITOR + "</body>"));
        assertThat(show(page).replace("&lt;", "<").replace("&gt;", ">").split("\\||</?html[^>]*>", -1))
                .containsSubsequence(
                        "at the root true",
                        "<!--<script>'\\ (2 samples, 20.00%)",
                        "</script><b> (5 samples, 50.00%)",
                        "outer (3 samples, 30.00%)",
                        "helper (3 samples, 30.00%) aqua",
                        "matched 100%",
                        "outer (3 samples, 30.00%)",
                        "<b>.txt: samples",
                        "bold 0");
    }

    private String show(Path page) {
        List<String> command = new ArrayList<>(List.of(
                Peers.tool("chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("browser"),
                "--dump-dom",
                page.toUri().toString()));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        return Run.process(command.toArray()).succeeded();
    }
}
