package bmc_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"bmc"
)

func Example() {
	ctx := context.Background()
	model, err := bmc.Load(ctx, "specs/tutorial/printer.writ", bmc.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.Check(ctx, bmc.Options{})
	if err != nil {
		log.Fatal(err)
	}
	answer := result.Answer("one-at-a-time")
	fmt.Println(answer.Verdict, "with ann", answer.Trace.Final["ann.at"], "and ben", answer.Trace.Final["ben.at"])
	// Output: fails with ann printing and ben printing
}

func ExampleModel_Answers() {
	ctx := context.Background()
	files := fstest.MapFS{"counter.spec": {Data: []byte(`
		MODULE Counter =
		VAR n: 0 .. 3 := 0
		APROC Add(k: 1 .. 2) = << n + k <= 3 => n := n + k >>
		POSSIBLE two: n = 2
		END Counter`)}}
	model, err := bmc.LoadFS(ctx, files, "counter.spec", bmc.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for answer, err := range model.Answers(ctx, bmc.Options{Only: []string{"two"}, Bound: new(1)}) {
		if err != nil {
			log.Fatal(err)
		}
		for step, state := range answer.Trace.All() {
			fmt.Println(step.Move, step.Args, state)
		}
	}
	// Output: Add map[k:2] map[n:2]
}

func ExampleModel_Walk() {
	ctx := context.Background()
	model, err := bmc.Load(ctx, "specs/tutorial/printer.writ", bmc.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	walk, err := model.Walk(ctx)
	if err != nil {
		log.Fatal(err)
	}
	if err := walk.Follow(ctx, "ann-looks", "ben-looks", "ann-takes", "ben-takes"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(walk.Broken()[0].Name, walk.Trace().Final["printer.owner"])
	// Output: one-at-a-time ben
}
