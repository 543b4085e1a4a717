;;; Pick one, in CLIPS. Each term is an impact whose weight was multiplied in at load.

(deftemplate term (slot action) (slot cell) (slot sensor) (slot factor))
(deftemplate reading (slot sensor) (slot level))
(deftemplate score (slot action) (slot value))
(deftemplate row (slot action)
  (slot s0) (slot f0) (slot s1) (slot f1) (slot s2) (slot f2) (slot s3) (slot f3) (slot s4) (slot f4)
  (slot s5) (slot f5) (slot s6) (slot f6) (slot s7) (slot f7) (slot s8) (slot f8))
(defglobal ?*readings* = (create$))

;; One firing scores a candidate. Rete keeps the matches of readings that did not change.
(defrule score
  ?score <- (score (action ?action))
  (term (action ?action) (cell 0) (sensor ?s0) (factor ?f0))
  (term (action ?action) (cell 1) (sensor ?s1) (factor ?f1))
  (term (action ?action) (cell 2) (sensor ?s2) (factor ?f2))
  (term (action ?action) (cell 3) (sensor ?s3) (factor ?f3))
  (term (action ?action) (cell 4) (sensor ?s4) (factor ?f4))
  (term (action ?action) (cell 5) (sensor ?s5) (factor ?f5))
  (term (action ?action) (cell 6) (sensor ?s6) (factor ?f6))
  (term (action ?action) (cell 7) (sensor ?s7) (factor ?f7))
  (term (action ?action) (cell 8) (sensor ?s8) (factor ?f8))
  (reading (sensor ?s0) (level ?l0)) (reading (sensor ?s1) (level ?l1)) (reading (sensor ?s2) (level ?l2))
  (reading (sensor ?s3) (level ?l3)) (reading (sensor ?s4) (level ?l4)) (reading (sensor ?s5) (level ?l5))
  (reading (sensor ?s6) (level ?l6)) (reading (sensor ?s7) (level ?l7)) (reading (sensor ?s8) (level ?l8))
  =>
  (modify ?score (value (+ (* ?f0 ?l0) (* ?f1 ?l1) (* ?f2 ?l2) (* ?f3 ?l3) (* ?f4 ?l4)
                           (* ?f5 ?l5) (* ?f6 ?l6) (* ?f7 ?l7) (* ?f8 ?l8)))))

(deffunction winner ()
  (run)
  (bind ?best -1000000000)
  (do-for-all-facts ((?score score)) (> ?score:value ?best)
    (bind ?best ?score:value)
    (bind ?action ?score:action))
  ?action)

;; When most readings are new Rete saves nothing, and one pass over a row for each candidate is quicker.
(deffunction scan ($?levels)
  (bind ?best -1000000000)
  (do-for-all-facts ((?r row)) TRUE
    (bind ?value (+ (* ?r:f0 (nth$ ?r:s0 ?levels)) (* ?r:f1 (nth$ ?r:s1 ?levels)) (* ?r:f2 (nth$ ?r:s2 ?levels))
                    (* ?r:f3 (nth$ ?r:s3 ?levels)) (* ?r:f4 (nth$ ?r:s4 ?levels)) (* ?r:f5 (nth$ ?r:s5 ?levels))
                    (* ?r:f6 (nth$ ?r:s6 ?levels)) (* ?r:f7 (nth$ ?r:s7 ?levels)) (* ?r:f8 (nth$ ?r:s8 ?levels))))
    (if (> ?value ?best) then (bind ?best ?value) (bind ?action ?r:action)))
  ?action)

;; Brings Rete up to date after a scan.
(deffunction replace ($?levels)
  (foreach ?reading ?*readings* (retract ?reading))
  (foreach ?level ?levels (assert (reading (sensor (- ?level-index 1)) (level ?level))))
  (bind ?*readings* (find-all-facts ((?reading reading)) TRUE))
  (winner))

;; Takes a sensor and its level, then the next.
(deffunction change ($?pairs)
  (loop-for-count (?n (div (length$ ?pairs) 2))
    (modify (nth$ (+ (nth$ (- (* 2 ?n) 1) ?pairs) 1) ?*readings*) (level (nth$ (* 2 ?n) ?pairs))))
  (winner))
