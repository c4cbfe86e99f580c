"""The page that these tests label. Its resources point at the test's own server."""

LEAD = "The ferry leaves the harbour at dawn, whatever the weather may bring."
CLOSE = "Tickets are sold on board, and bicycles travel free of charge."
PROMO = "Subscribe today and get three months for nothing"
PAGE = f"""<title>Ferry times</title><link rel=stylesheet href=/remote.css>
<script>document.title = "ran"</script>
<nav><a href=/>Home</a><div>Fares</div></nav>
<article><h1>Ferry times</h1><p>{LEAD}<img src=/remote.png onerror="document.title='ran'"></p>
<section><h2>Fares<a href="#fares">¶</a></h2>
<table><tr><th></th><th>Price</th></tr><tr><td>Single | return</td><td>✓</td></tr></table>
<ol start=3><li>Dogs<ul><li>on a <a href=lead>lead</a></li></ul></li></ol>
<pre><code class=language-py><span class=lineno>1</span>if late:
<span class=lineno>2</span>
<span class=lineno>3</span>    swim()</code></pre>
<p>Speed is <math alttext="d_1 / t"><mi>d</mi></math>, &lt;script&gt; *or* so.</p></section>
<p>{CLOSE}</p></article>
<aside onclick="document.title='ran'">{PROMO}<iframe src=/remote.html></iframe></aside>"""
ARTICLE_MARKDOWN = f"""# Ferry times

{LEAD}

## Fares

|  | Price |
| --- | --- |
| Single \\| return | ✓ |

3. Dogs
   - on a [lead](https://ferry.example/lead)

```py
if late:

    swim()
```

Speed is $d_1 / t$, \\<script> \\*or\\* so.

{CLOSE}
"""
