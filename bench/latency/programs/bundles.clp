;;; Bundles, in CLIPS. It has no search of its own, so this is a branch and bound written for this one task.
;;; An action's five terms have their weights multiplied in at load. Terms 0 and 3 move the guarded cell.

(deftemplate action (slot number) (slot primary) (slot uses) (slot watches)
  (slot s0) (slot f0) (slot s1) (slot f1) (slot s2) (slot f2) (slot s3) (slot f3) (slot s4) (slot f4)
  (slot always) (slot storm))
(deftemplate option (slot number) (slot primary) (slot uses) (slot value) (slot calm) (slot storm))
(defglobal ?*alarm* = 0 ?*floor* = 0 ?*calm* = 0 ?*storm* = 0 ?*sides* = (create$) ?*best* = 0 ?*bundle* = (create$))

(deffunction worse (?one ?other) (< (fact-slot-value ?one value) (fact-slot-value ?other value)))

(deffunction extend (?start ?room ?value ?calm ?storm ?used ?bundle)
  (bind ?score (- ?value (if (< ?calm ?*floor*) then ?*calm* else 0) (if (< ?storm ?*floor*) then ?*storm* else 0)))
  (if (> ?score ?*best*) then (bind ?*best* ?score) (bind ?*bundle* ?bundle))
  (if (= ?room 0) then (return))
  (loop-for-count (?place ?start (length$ ?*sides*))
    (bind ?side (nth$ ?place ?*sides*))
    (bind ?gain (fact-slot-value ?side value))
    (if (<= (+ ?score (* ?room ?gain)) ?*best*) then (return))
    (bind ?uses (fact-slot-value ?side uses))
    (if (not (member$ ?uses ?used)) then
      (extend (+ ?place 1) (- ?room 1) (+ ?value ?gain)
              (+ ?calm (fact-slot-value ?side calm)) (+ ?storm (fact-slot-value ?side storm))
              (create$ ?used ?uses) (create$ ?bundle (fact-slot-value ?side number))))))

(deffunction decide ($?levels)
  (do-for-all-facts ((?option option)) TRUE (retract ?option))
  (do-for-all-facts ((?a action)) (<= (nth$ ?a:watches ?levels) ?*alarm*)
    (bind ?l0 (nth$ ?a:s0 ?levels))
    (bind ?l3 (nth$ ?a:s3 ?levels))
    (bind ?value (+ (* ?a:f0 ?l0) (* ?a:f1 (nth$ ?a:s1 ?levels)) (* ?a:f2 (nth$ ?a:s2 ?levels))
                    (* ?a:f3 ?l3) (* ?a:f4 (nth$ ?a:s4 ?levels))))
    ;; No action here raises the guarded cell, so one that gains nothing is never worth taking.
    (if (> ?value 0) then
      (assert (option (number ?a:number) (primary ?a:primary) (uses ?a:uses) (value ?value)
                      (calm (* ?a:always ?l0)) (storm (+ (* ?a:always ?l0) (* ?a:storm ?l3)))))))
  (bind ?*sides* (sort worse (find-all-facts ((?option option)) (not ?option:primary))))
  (bind ?*best* 0)
  (bind ?*bundle* (create$))
  (foreach ?lead (sort worse (find-all-facts ((?option option)) ?option:primary))
    (extend 1 3 (fact-slot-value ?lead value) (fact-slot-value ?lead calm) (fact-slot-value ?lead storm)
            (create$ (fact-slot-value ?lead uses)) (create$ (fact-slot-value ?lead number))))
  (extend 1 3 0 0 0 (create$) (create$))
  ?*bundle*)
