package report

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/system/model"
)

// browser drives one tab of a headless Chromium.
type browser struct {
	*testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("the page is tested in chromium, which is not on the PATH")
	}
	require.NoError(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(1300, 900),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

func (b browser) open(c *Check) {
	var page bytes.Buffer
	require.NoError(b, WritePage(b.ctx, &page, []*Check{c}))
	path := filepath.Join(b.TempDir(), "page.html")
	require.NoError(b, os.WriteFile(path, page.Bytes(), 0o600))
	b.do(chromedp.Navigate("file://"+path), chromedp.WaitVisible(chromedp.CSS(".row.current")))
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	require.NoError(b, chromedp.Do(b.ctx, steps...))
}

// texts returns the text of each element that a selector finds.
func (b browser) texts(selector string) []string {
	b.Helper()
	texts, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](`[...document.querySelectorAll("`+selector+`")].map(e => e.textContent)`))
	require.NoError(b, err)
	return texts
}

// shows reports whether the first element that a selector finds is on the screen, with nothing over it.
func (b browser) shows(selector string) bool {
	b.Helper()
	shown, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`{
		const element = document.querySelector("`+selector+`"), box = element.getBoundingClientRect();
		element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	}`))
	require.NoError(b, err)
	return shown
}

func TestPage(t *testing.T) {
	ctx := startBrowser(t)

	t.Run("steps by keys and clicks, and goes round a loop", func(t *testing.T) {
		b, trace := browser{t, ctx}, relay(2, "set", "go", "set")
		trace.Loop = 2
		b.open(checked(slots, failing("ends", model.Inevitable, trace)))
		assert.Equal(t, []string{"r1", "r2"}, b.texts(".head"))
		assert.Equal(t, []string{"3 r1-go", "4 r2-go", "5 r1-set", "6 r2-set"}, b.texts(".looped .label"))

		b.do(chromedp.KeyEvent(kb.ArrowRight))
		assert.Equal(t, []string{"stage vacant → set"}, b.texts(".state .changed"))
		assert.Equal(t, []string{"(transition r1-set)"}, b.texts(".source"))
		b.do(chromedp.Click(chromedp.CSS(".loop-end")))
		assert.Equal(t, []string{"move 6 of 6"}, b.texts("output"))
		b.do(chromedp.KeyEvent(kb.ArrowRight))
		assert.Equal(t, []string{"r1", "stage set → go", "r2", "stage set"}, b.texts(".state .line"))
		b.do(chromedp.Click(chromedp.CSS("[data-key=Home]")))
		assert.Equal(t, []string{"r1", "stage vacant", "r2", "stage vacant"}, b.texts(".state .line"))
	})

	t.Run("marks changes in a tree", func(t *testing.T) {
		b := browser{t, ctx}
		b.open(checked(trees, failing("steady", model.Never, regrafting())))
		b.do(chromedp.KeyEvent(kb.End))
		assert.Equal(t, []string{"Reader", "Writer", sharedLane}, b.texts(".head"))
		assert.Equal(t, []string{"x N4"}, b.texts(".state .removed"))
		assert.Equal(t, []string{"y N4"}, b.texts(".state .added"))
	})

	t.Run("shows an abstract module beside its implementation", func(t *testing.T) {
		b := browser{t, ctx}
		b.open(checked(trees, failing("implements.Memory", model.Never, staleRead())))
		b.do(chromedp.KeyEvent(kb.ArrowRight))
		assert.Equal(t, []string{sharedLane, abstractLane}, b.texts(".head"))
		assert.Equal(t, []string{"Write(d = new)"}, b.texts(".does"))
		assert.Equal(t, []string{"Memory.m old → new"}, b.texts(".abstract .line"))
		assert.Equal(t, []string{"cached old", "main old → new"}, b.texts(".states > .state .line"))
		assert.True(t, b.shows(".abstract .changed"))
		assert.Equal(t, []string{"Read RET new"}, b.texts(".allowed code"))
	})

	t.Run("keeps the move in view among 200 lanes and 600 moves", func(t *testing.T) {
		b := browser{t, ctx}
		b.open(checked(slots, failing("wide", model.Never, relay(200, "ready", "set", "go"))))
		b.do(chromedp.KeyEvent(kb.End), chromedp.KeyEvent(kb.ArrowLeft))
		assert.Equal(t, []string{"599 r199-go"}, b.texts(".row.current .label"))
		for _, part := range []string{".row.current .label", ".row.current .own", ".head.current", ".state .changed"} {
			assert.True(t, b.shows(part), part)
		}
		assert.Equal(t, []string{"r199"}, b.texts(".head.current"))
	})

	t.Run("names stay text", func(t *testing.T) {
		const name = `</script><img src=x><script>document.body.remove()</script><!--`
		b := browser{t, ctx}
		b.open(checked(slots, failing(name, model.Never, relay(1, name))))
		b.do(chromedp.KeyEvent(kb.End))
		assert.Equal(t, []string{name}, b.texts(".verdicts th"))
		assert.Equal(t, []string{name}, b.texts(".state .value"))
		assert.Empty(t, b.texts("img"))
	})
}
