package results

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// look is how a tool is drawn. The colours are Okabe and Ito's, which colour-blind readers can tell apart.
type look struct {
	label  string
	colour color.RGBA
	glyph  draw.GlyphDrawer
}

var looks = map[string]look{
	Auto:     {"bmc", color.RGBA{0, 114, 178, 255}, draw.CircleGlyph{}},
	Symbolic: {"bmc symbolic", color.RGBA{86, 180, 233, 255}, draw.RingGlyph{}},
	Explicit: {"bmc explicit", color.RGBA{0, 158, 115, 255}, draw.BoxGlyph{}},
	Diagrams: {"bmc diagrams", color.RGBA{204, 121, 167, 255}, draw.TriangleGlyph{}},
	Spin:     {"SPIN", color.RGBA{230, 159, 0, 255}, draw.SquareGlyph{}},
	BMC3:     {"ABC bmc3", color.RGBA{120, 120, 120, 255}, draw.TriangleGlyph{}},
	PDR:      {"ABC pdr", color.RGBA{213, 94, 0, 255}, draw.PyramidGlyph{}},
	Writ:     {"writ", color.RGBA{0, 0, 0, 255}, draw.PlusGlyph{}},
}

const (
	plotWidth   = 16 * vg.Centimeter
	plotHeight  = 9 * vg.Centimeter
	legendWidth = 3.4 * vg.Centimeter
	plotMargin  = 0.3 * vg.Centimeter
)

// plotSVG draws time against size for one sweep. A run without an answer is a cross at the limit.
func (r *Results) plotSVG(series Case) ([]byte, error) {
	p, legend := plot.New(), plot.NewLegend()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = series.Family+": "+series.Question, "N", "wall time"
	for _, style := range []*draw.TextStyle{
		&p.Title.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label, &legend.TextStyle,
	} {
		style.Font = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 10}
	}
	p.Title.TextStyle.Font.Size, p.Title.Padding = 12, 6
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{235}, color.Gray{225}
	p.Add(grid)

	var sizes []int
	for _, tool := range slices.Backward(Tools) { // so that ours lie on top
		curve := r.curve(series, tool)
		if len(curve) == 0 {
			continue
		}
		line, marks := drawCurve(curve, looks[tool])
		p.Add(line, marks)
		for _, row := range curve {
			sizes = append(sizes, row.N)
		}
	}
	for _, tool := range Tools {
		if curve := r.curve(series, tool); len(curve) > 0 {
			line, marks := drawCurve(curve, looks[tool])
			legend.Add(looks[tool].label, line, marks)
		}
	}
	legend.Add("no answer", &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: color.Gray{90}, Radius: 4, Shape: draw.CrossGlyph{}}})
	scaleAxes(p, sizes)

	canvas, err := draw.NewFormattedCanvas(plotWidth, plotHeight, "svg")
	if err != nil {
		return nil, err
	}
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	p.Draw(draw.Crop(whole, plotMargin, -legendWidth, plotMargin, -plotMargin))
	legend.Top, legend.Left, legend.Padding = true, true, 4
	legend.Draw(draw.Crop(whole, plotWidth-legendWidth+plotMargin, 0, 0, -4*plotMargin))
	var svg bytes.Buffer
	_, err = canvas.WriteTo(&svg)
	// A reader without the font would get a serif one. Arial has the same widths.
	return bytes.ReplaceAll(svg.Bytes(), []byte("Liberation Sans"), []byte("Liberation Sans,Arial,sans-serif")), err
}

func drawCurve(curve []Row, l look) (*plotter.Line, *plotter.Scatter) {
	points := make(plotter.XYs, len(curve))
	for i, row := range curve {
		points[i] = plotter.XY{X: float64(row.N), Y: row.Cost()}
	}
	glyph := draw.GlyphStyle{Color: l.colour, Radius: 2.8, Shape: l.glyph}
	marks := &plotter.Scatter{XYs: points, GlyphStyle: glyph, GlyphStyleFunc: func(i int) draw.GlyphStyle {
		if curve[i].Answered() {
			return glyph
		}
		return draw.GlyphStyle{Color: l.colour, Radius: 5, Shape: draw.CrossGlyph{}}
	}}
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: l.colour, Width: 1.4}}, marks
}

// scaleAxes makes time logarithmic, in whole decades, and size too where it spans more than one.
func scaleAxes(p *plot.Plot, sizes []int) {
	slices.Sort(sizes)
	var sizeTicks, timeTicks plot.ConstantTicks
	for _, size := range slices.Compact(sizes) {
		sizeTicks = append(sizeTicks, plot.Tick{Value: float64(size), Label: fmt.Sprint(size)})
	}
	if p.X.Max > 10*p.X.Min {
		p.X.Scale = plot.LogScale{}
	}
	lowest := int(math.Floor(math.Log10(p.Y.Min)))
	for decade := lowest; math.Pow10(decade) <= p.Y.Max; decade++ {
		label := fmt.Sprintf("%g s", math.Pow10(decade))
		if decade < 0 {
			label = fmt.Sprintf("%g ms", math.Pow10(decade+3))
		}
		timeTicks = append(timeTicks, plot.Tick{Value: math.Pow10(decade), Label: label})
	}
	p.Y.Min, p.Y.Max = math.Pow10(lowest), p.Y.Max*1.3
	p.Y.Scale, p.X.Tick.Marker, p.Y.Tick.Marker = plot.LogScale{}, sizeTicks, timeTicks
}
