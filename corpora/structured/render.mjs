// Renders {highlighter, math, pages} from stdin with markdown-it, and prints a JSON list of HTML.
import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";
import footnote from "markdown-it-footnote";
import texmath from "markdown-it-texmath";

const { highlighter, math, pages } = JSON.parse(readFileSync(0, "utf8"));
const languages = [...pages.join("\n").matchAll(/^ *```(\w+)$/gm)].map((match) => match[1]);

const highlighters = {
  async "highlight.js"() {
    const { default: hljs } = await import("highlight.js");
    return (code, language) => {
      const { value } = hljs.highlight(code, { language });
      return `<pre><code class="hljs language-${language}">${value}</code></pre>`;
    };
  },
  async prism() {
    const { default: Prism } = await import("prismjs");
    const { default: load } = await import("prismjs/components/index.js");
    load(languages.filter((language) => language !== "text"));
    return (code, language) => {
      const html = Prism.highlight(code, Prism.languages[language], language);
      return `<pre class="language-${language}"><code class="language-${language}">${html}</code></pre>`;
    };
  },
  async shiki() {
    const { createHighlighter, createCssVariablesTheme } = await import("shiki");
    const theme = createCssVariablesTheme();
    const shiki = await createHighlighter({ themes: [theme], langs: languages });
    // By default Shiki gives up on a slow line, so a busy machine would make other markup.
    const options = { theme: theme.name, tokenizeTimeLimit: 0 };
    return (code, lang) => shiki.codeToHtml(code.trimEnd(), { lang, ...options });
  },
};

async function mathjax() {
  const part = (path) => import(`mathjax-full/js/${path}.js`);
  const adaptor = (await part("adaptors/liteAdaptor")).liteAdaptor();
  const handler = (await part("handlers/html")).RegisterHTMLHandler(adaptor);
  (await part("a11y/assistive-mml")).AssistiveMmlHandler(handler);
  const document = (await part("mathjax")).mathjax.document("", {
    InputJax: new (await part("input/tex")).TeX(),
    OutputJax: new (await part("output/chtml")).CHTML(),
  });
  return { adaptor, typeset: (tex, display) => document.convert(tex, { display }) };
}

const typesetters = {
  async "katex-rendered"() {
    const { default: katex } = await import("katex");
    return (tex, displayMode) => katex.renderToString(tex, { displayMode });
  },
  async "mathjax-rendered"() {
    const { adaptor, typeset } = await mathjax();
    return (tex, display) => adaptor.outerHTML(typeset(tex, display));
  },
  async mathml() {
    const { adaptor, typeset } = await mathjax();
    return (tex, display) => adaptor.outerHTML(adaptor.tags(typeset(tex, display), "math")[0]);
  },
};

const markdown = new MarkdownIt({ html: true, highlight: await highlighters[highlighter]() });
markdown.use(footnote);
if (math) {
  const typeset = await typesetters[math]();
  // The plugin only finds the formulas. Its own rendering would wrap them in made-up elements.
  markdown.use(texmath, { engine: {}, delimiters: "dollars" });
  const { rules } = markdown.renderer;
  rules.math_inline = (tokens, at) => typeset(tokens[at].content, false);
  rules.math_block = (tokens, at) => `<p>${typeset(tokens[at].content.trim(), true)}</p>\n`;
}
process.stdout.write(JSON.stringify(pages.map((page) => markdown.render(page))));
